"""Turns the inputs that an engine saved into distinct, minimised findings."""
import os
import re
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .builds import Builder
from .engines import EVERY_TRIAL, TIMEOUT, UNSYMBOLIZED
from .ledger import Ledger, Sighting
from .mutator import Mutator, shrink
from .project import corpus_name, digest, files_in, store

SHRINK_SECONDS = 20
STACK_FRAMES = 12
NOT_REPEATED = "a failure that did not come again on its own"
RUNTIME_FRAME = re.compile(r" in (__|fuzzer::|_start\b|abort\b|raise\b|gsignal\b)|libc\.so")


def signature(report: str) -> str:
    """What tells one fault from another: the assertion, or the kind of error and the top three frames."""
    if assertion := re.search(r"^harness assertion: (.*)", report, re.MULTILINE):
        return assertion[1]
    if assertion := re.search(r"^\S+: (\S+ .*Assertion .*)", report, re.MULTILINE):
        return assertion[1]
    error = re.search(r"ERROR: libFuzzer: (timeout|out-of-memory)|(?:ERROR|WARNING): (?:\w+Sanitizer|libFuzzer): "
                      r"([\w-]+)|runtime error: ([a-z -]+)", report)
    if not error:
        return "failure without a report"
    if error[1]:
        return error[1]
    own = "\n".join(line for line in report.splitlines() if not RUNTIME_FRAME.search(line))
    frames = re.findall(r"^ +#\d+ 0x\w+ +(?:in (\S+)|\(.*?(\+0x\w+))", own, re.MULTILINE)
    # Unsymbolized, the engine's own frames for a signal cannot be told from ours, so more are taken.
    count = 3 if any(name for name, _ in frames) or error[2] != "deadly" else 8
    return f"{(error[2] or error[3]).strip()} in " + " < ".join("".join(frame) for frame in frames[:count])


def stack(report: str) -> str:
    """The first stack of a report, from where it enters our code."""
    first = re.search(r"(^ +#\d+ .*\n)+", report, re.MULTILINE)
    frames = [line for line in first[0].splitlines() if not RUNTIME_FRAME.search(line)] if first else []
    return "\n".join(re.sub(r"^ +#\d+ 0x\w+ +(in )?| \(BuildId: \w+\)", "", line) for line in frames[:STACK_FRAMES])


def failure_report(harness: Path, data: bytes, symbolize: bool) -> str | None:
    """What the harness prints for an input that fails."""
    environment = {"UBSAN_OPTIONS": "print_stacktrace=1"} if symbolize else UNSYMBOLIZED
    with tempfile.TemporaryDirectory(prefix="sprof42-fuzz-") as folder:
        Path(folder, "input").write_bytes(data)
        done = subprocess.run([harness, f"-timeout={TIMEOUT}", "input"], cwd=folder,
                              env=os.environ | EVERY_TRIAL | environment, capture_output=True, text=True,
                              errors="replace", process_group=0)
    return done.stderr if done.returncode else None


def failure(harness: Path, data: bytes, symbolize: bool) -> str | None:
    """The signature of an input that fails."""
    report = failure_report(harness, data, symbolize)
    return None if report is None else signature(report)


@dataclass
class Finding:
    first: Sighting
    last: Sighting
    hits: int
    input: Path  # the smallest


class Findings:
    """The distinct faults of one target under one sanitizer, in this campaign and in earlier ones."""

    def __init__(self, builder: Builder, target: str, corpus: Path, regressions: Path) -> None:
        self.builder = builder
        self.target = target
        self.harness = builder.harness("libfuzzer", target)
        self.ledger = Ledger(corpus)
        self.inputs = corpus / corpus_name(target)
        self.failing = corpus / "failing" / corpus_name(target)
        self.regressions = regressions / corpus_name(target)
        self.open: set[str] = set()
        self.lock = threading.Lock()

    def recorded(self) -> dict[str, Finding]:
        by_fault = defaultdict(list)
        for sighting in self.ledger.sightings():
            if (sighting.target, sighting.sanitizer) == (self.target, self.builder.sanitizer):
                by_fault[sighting.fault].append(sighting)
        return {fault: Finding(seen[0], seen[-1], sum(sighting.hits for sighting in seen),
                               self.failing / seen[-1].input) for fault, seen in by_fault.items()}

    def open_findings(self) -> list[Finding]:
        return [finding for fault, finding in self.recorded().items() if fault in self.open]

    def recheck(self) -> None:
        """A finding stays open while its input fails. One that never came again stays open until the code changes."""
        for fault, finding in self.recorded().items():
            data = finding.input.read_bytes()
            now = failure(self.harness, data, symbolize=True)
            if now == fault or (fault == NOT_REPEATED and finding.last.code == self.builder.code.digest):
                self.open.add(fault)
            if now and now != fault:
                self.take_in([data], failure(self.harness, data, symbolize=False))

    def triage(self, artifacts: Path) -> int:
        """Records and removes the inputs that an engine saved. Returns how many of them were failures."""
        groups: dict[str | None, list[bytes]] = defaultdict(list)
        saved = files_in(artifacts)
        for path in saved:
            data = path.read_bytes()
            rough = failure(self.harness, data, symbolize=False)
            # Slowness that does not come again was the machine's load. A crash counts in any case.
            if rough or not path.name.startswith(("timeout", "slow-unit")):
                groups[rough].append(data)
        for rough, inputs in groups.items():
            self.take_in(inputs, rough)
            for data in inputs:  # in the corpus it would end every later run at its start
                (self.inputs / digest(data)).unlink(missing_ok=True)
        for path in saved:
            path.unlink()
        return sum(map(len, groups.values()))

    def take_in(self, inputs: list[bytes], rough: str | None) -> None:
        """Records inputs that fail in one way."""
        regressions = {path.read_bytes() for path in files_in(self.regressions)}
        data = min(inputs, key=lambda data: (data not in regressions, len(data)))
        report = failure_report(self.harness, data, symbolize=True)
        fault = NOT_REPEATED if report is None else signature(report)
        with self.lock:
            known = self.recorded()[fault].input.read_bytes() if fault in self.open else None
            if known is not None:
                inputs = [other for other in inputs if other != known and other not in regressions]
                data = min(known, data, key=len)
            elif data not in regressions:
                if rough:
                    data = shrink(data, lambda smaller: failure(self.harness, smaller, symbolize=False) == rough,
                                  Mutator(self.builder.mutator), SHRINK_SECONDS)
                store(self.regressions, data)
            if inputs:
                code = self.builder.code
                self.ledger.append(Sighting(time.time(), self.target, self.builder.sanitizer, code.digest,
                                            code.revision, fault, stack(report or ""),
                                            store(self.failing, data).name, len(inputs)))
            self.open.add(fault)
