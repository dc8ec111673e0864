"""Turns the inputs that the engines saved into one finding for each fault, with a shrunk input."""
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Callable, NamedTuple

from . import faults
from .faults import Failure
from .harness import Harness, Reports
from .ledger import Ledger, Sighting
from .mutator import Mutator, shrink
from .project import Kit, contents, corpus_name, digest, store

NOT_REPEATED = "a failure that did not come again on its own"
ATTEMPTS = 3  # inputs that are tried, of those that an engine saw fail in one place
WITNESSES = 6  # that are kept for as long as they all lead on to another place


class Witness(NamedTuple):
    """A stored input, and how it fails today."""
    harness: Harness
    input: Path
    failure: Failure


@dataclass
class Finding:
    first: Sighting
    hits: int = 0
    witnesses: list[Witness] = field(default_factory=list)
    effects: list["Finding"] = field(default_factory=list)

    @property
    def smallest(self) -> Witness:
        return min(self.witnesses, key=lambda witness: witness.input.stat().st_size)

    def leads_to(self) -> set[tuple[str, bool]]:
        """Where every witness goes wrong next."""
        return set.intersection(*({(later.place, later.below) for later in witness.failure.later}
                                  for witness in self.witnesses))

    def explains(self, other: "Finding") -> bool:
        """One missing check can show on several lines, as in a copy and in the NUL that is put behind it.
        So can memory that was freed too early."""
        mine, theirs = ([witness.failure for witness in finding.witnesses] for finding in [self, other])
        return (len(mine) > 1 and {(failure.place, failure.below) for failure in theirs} <= self.leads_to()
                or all(failure.freed and failure.freed == mine[0].freed for failure in mine + theirs)
                or theirs[0].place == f"{NOT_REPEATED}: {mine[0].place}")

    def learns_from(self, harness: Harness, data: bytes) -> bool:
        return (all(witness.harness is not harness for witness in self.witnesses)
                or len(data) < self.smallest.input.stat().st_size
                or (len(self.witnesses) < WITNESSES and bool(self.leads_to())))


class Findings:
    """The open findings, by place. A place holds only for one build, so the ledger is no list of findings:
    its inputs are run again, and those that fail in one place are one finding."""

    def __init__(self, corpus: Path, regressions: Path, kit: Kit, shrink_time: int, say: Callable[[str], None]) -> None:
        self.corpus, self.regressions, self.kit, self.shrink_time, self.say = corpus, regressions, kit, shrink_time, say
        self.ledger = Ledger(corpus)
        self.by_place: dict[str, Finding] = {}
        self.locks: dict[str, threading.RLock] = defaultdict(threading.RLock)
        self.unrecorded: dict[Harness, Counter[str]] = defaultdict(Counter)  # hits, by place

    def open(self) -> list[Finding]:
        """Oldest first. A finding that another explains is listed as its effect."""
        findings = sorted((replace(finding, effects=[]) for finding in list(self.by_place.values())),
                          key=lambda finding: finding.first.time)
        for finding in findings[::-1]:
            if cause := next((other for other in findings if other is not finding and other.explains(finding)), None):
                cause.effects += [finding, *finding.effects]
                findings.remove(finding)
        return findings

    def failing(self, harness: Harness) -> Path:
        return self.corpus / "failing" / corpus_name(harness.name)

    def add(self, witness: Witness, sightings: list[Sighting]) -> None:
        finding = self.by_place.setdefault(witness.failure.place, Finding(sightings[0], 0, [witness]))
        if witness not in finding.witnesses:
            finding.witnesses.append(witness)
        finding.first = min(finding.first, *sightings, key=lambda sighting: sighting.time)
        finding.hits += sum(sighting.hits for sighting in sightings)

    def record(self, harness: Harness, data: bytes, failure: Failure, hits: int, seen_at: float = 0) -> None:
        path = store(self.failing(harness), data)
        sighting = Sighting(seen_at or time.time(), harness.name, harness.sanitizer, harness.code.digest,
                            harness.code.revision, failure.title, failure.stack, path.name, hits)
        self.ledger.append(sighting)
        self.add(Witness(harness, path, failure), [sighting])

    def record_hits(self, harness: Harness) -> None:
        for place, hits in self.unrecorded.pop(harness, Counter()).items():
            witness = next(witness for witness in self.by_place[place].witnesses if witness.harness is harness)
            self.record(harness, witness.input.read_bytes(), witness.failure, hits)

    def recheck(self, harness: Harness) -> None:
        """A finding stays open while its input fails. One that never came again stays open until the code changes."""
        by_input = defaultdict(list)
        for sighting in self.ledger.sightings():
            if (sighting.target, sighting.sanitizer) == (harness.name, harness.sanitizer):
                by_input[self.failing(harness) / sighting.input].append(sighting)
        for path, sightings in by_input.items():
            failure, last = harness.examine(path.read_bytes()), sightings[-1]
            if not failure and last.fault.startswith(NOT_REPEATED) and last.code == harness.code.digest:
                failure = Failure(last.fault, last.fault, stack=last.stack)
            if not failure:
                continue
            # Once its fault is mended, an input may get further and meet another.
            if same := [sighting for sighting in sightings if (failure.function or failure.kind) in sighting.fault]:
                self.add(Witness(harness, path, failure), same)
            else:
                self.record(harness, path.read_bytes(), failure, 1)

    def triage(self, harness: Harness, saved: list[Path], reports: Reports) -> dict[bytes, Failure]:
        """Records and removes the inputs that an engine saved, and returns them."""
        groups: dict[str, dict[bytes, Failure]] = defaultdict(dict)
        for path in saved:
            failure = reports.pop(path.name, None)
            if path.exists():
                data = path.read_bytes()
                if path.name.startswith(("timeout", "slow-unit")):
                    failure = failure or faults.TIMEOUT
                failure = failure or harness.run([data], harness.timeout)[0] or Failure("", "")
                groups[failure.place][data] = failure
        for group in groups.values():
            self.take_in(harness, list(group), next(iter(group.values())))
        for path in saved:
            path.unlink(missing_ok=True)
        return {data: failure for group in groups.values() for data, failure in group.items()}

    def take_in(self, harness: Harness, inputs: list[bytes], seen: Failure) -> None:
        """Records inputs that were seen to fail in one place."""
        regressions = set(contents(self.regressions / corpus_name(harness.name)).values())
        finding = self.by_place.get(seen.place)
        known = {witness.input.name for witness in finding.witnesses if witness.harness is harness} if finding else ()
        inputs = sorted((data for data in inputs if digest(data) not in known),
                        key=lambda data: (data not in regressions, len(data)))
        if not inputs:
            return
        if not finding or finding.learns_from(harness, inputs[0]):
            for data in inputs[:ATTEMPTS]:
                if failure := harness.examine(data):
                    return self.admit(harness, data, failure, len(inputs), data in regressions)
        if known:
            self.unrecorded[harness][seen.place] += len(inputs)
        elif not finding and seen.kind != faults.TIMEOUT.kind:  # slowness that does not come again was the load
            title = f"{NOT_REPEATED}: {seen.place}".removesuffix(": ")
            if title not in self.by_place:
                self.admit(harness, inputs[0], Failure(title, title, stack=seen.stack), len(inputs), False)

    def admit(self, harness: Harness, data: bytes, failure: Failure, hits: int, is_regression: bool) -> None:
        """The first input of a fault is shrunk, and becomes a regression input."""
        with self.locks[failure.place]:
            shrunk, seen_at = None, time.time()
            if failure.place not in self.by_place:
                self.say(f"{harness.name}: FOUND {failure.title}")
                if not is_regression:
                    if not failure.kind.startswith(NOT_REPEATED):
                        shrunk = self.shrunk(harness, data, failure.place)
                    store(self.regressions / corpus_name(harness.name), shrunk[0] if shrunk else data)
            self.record(harness, data, failure, hits, seen_at)
            if shrunk and shrunk[0] != data:
                self.record(harness, *shrunk, 0)

    def shrunk(self, harness: Harness, data: bytes, place: str) -> tuple[bytes, Failure] | None:
        data = shrink(data, lambda batch: (bool(failure and place in failure.places)
                                           for failure in harness.outcomes(batch)),
                      Mutator(self.kit.library("afl")), self.shrink_time)
        failure = harness.examine(data)
        return (data, failure) if failure and failure.place == place else None

    def find_leaks(self, harness: Harness, inputs: list[bytes]) -> None:
        """Runs all the inputs in one process, and halves them to find one for each new leak."""
        for place in harness.leaks(inputs):
            if any(place in witness.failure.places for finding in list(self.by_place.values())
                   for witness in finding.witnesses if witness.harness is harness):
                continue
            suspects = sorted(inputs, key=len)
            while half := len(suspects) // 2:
                suspects = suspects[:half] if place in harness.leaks(suspects[:half]) else suspects[half:]
            if failure := harness.examine(suspects[0]):
                self.admit(harness, suspects[0], failure, 1, False)
