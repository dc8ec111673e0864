"""One harness in a campaign: its corpus, and the work that is done on it."""
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Callable

from . import slots
from .differential import CompareRun
from .engines import AflRun, LibFuzzerRun, Run
from .faults import TIMEOUT
from .findings import Findings
from .harness import Harness
from .ledger import Turn
from .mutator import Mutator
from .project import Trouble, contents, corpus_name, digest, files_in, store

RUNS: dict[str, type[Run]] = {"libfuzzer": LibFuzzerRun, "afl": AflRun, "compare": CompareRun}
SMALL_CORPUS = 1000  # inputs; pruning fewer would gain nothing
TRIAGE_EVERY = 2  # seconds
NEIGHBOURS = 64  # mutants of the seeds that fail


@dataclass
class Settings:
    say: Callable[[str], None]
    seed: int | None = None
    flags: dict[str, list[str]] = field(default_factory=dict)  # for each engine
    own_seeds: list[bytes] = field(default_factory=list)


def progress(run: Run) -> str:
    return f"{run.harness.name} {run.engine} {run.wall:.0f} s, {run.executions:,} executions, {run.edges} edges"


class Target:
    def __init__(self, harness: Harness, findings: Findings, settings: Settings) -> None:
        self.name, self.harness, self.findings, self.settings = harness.name, harness, findings, settings
        self.inputs = findings.corpus / corpus_name(self.name)
        self.folder = slots.home(findings.corpus) / harness.sanitizer / self.name
        self.active: list[Run] = []
        self.turns: list[Turn] = []

    def corpus(self) -> list[bytes]:
        return list(contents(self.inputs).values())

    def regressions(self) -> list[bytes]:
        return list(contents(self.findings.regressions / corpus_name(self.name)).values())

    def seeds(self) -> list[bytes]:
        return self.harness.seeds() + (self.settings.own_seeds if self.harness.takes_profiles else [])

    def finish(self, run: Run) -> int:
        """Takes in all that an engine has left, and returns the number of failures."""
        run.collect()
        count = len(self.findings.triage(self.harness, files_in(run.artifacts), run.reports))
        self.findings.record_hits(self.harness)
        return count

    def recover(self) -> None:
        """Learns which findings are still open, and takes in what a killed campaign left behind."""
        self.inputs.mkdir(parents=True, exist_ok=True)
        self.findings.recheck(self.harness)
        for folder in self.folder.glob("*-[0-9]*"):
            with slots.locked(folder) as ours:
                if ours:
                    kind = RUNS.get(folder.name.rpartition("-")[0], LibFuzzerRun)
                    self.finish(kind(self.harness, self.findings.kit, self.inputs, folder))

    def sift(self, inputs: list[bytes]) -> tuple[list[bytes], list[bytes]]:
        """Records the inputs that fail. Returns enough of the others for their coverage, and those that crash."""
        with slots.first_free(self.folder, "replay") as slot:
            kept, reports = self.harness.distil(list(set(inputs) - {b""}), slot / "artifacts")
            if b"" in inputs and (failure := self.harness.examine(b"")):  # no engine reads an empty file
                reports[store(slot / "artifacts", b"").name] = failure
            failing = self.findings.triage(self.harness, files_in(slot / "artifacts"), reports)
        self.findings.record_hits(self.harness)
        return kept, [data for data, failure in failing.items() if failure.kind != TIMEOUT.kind]

    def seed(self) -> None:
        """Replays the regression inputs, and the seeds too if they or the code are new to this corpus."""
        seeds, mark = self.seeds(), self.folder / "seeded"
        state = digest(" ".join([self.harness.code.digest, *map(digest, seeds)]).encode())
        is_new = not (mark.exists() and mark.read_text() == state and files_in(self.inputs))
        kept, failing = self.sift(self.regressions() + (seeds if is_new else []))
        if is_new and failing and self.harness.takes_profiles:
            # What only a failing seed has would be lost to the search, but a mutant of it may pass.
            mutator = Mutator(self.findings.kit.library("afl"))
            kept += self.sift([mutator.mutate(failing[number % len(failing)], number)
                               for number in range(NEIGHBOURS)])[0]
        if is_new and len(seeds) > NEIGHBOURS and len(kept) <= 1 and not self.findings.by_place:
            raise Trouble(f"{self.name} takes the same path for all {len(seeds)} seeds, so it does not read them or is "
                          "not instrumented. If it is an AFL++ program that takes a file's name, add `-- @@`")
        for data in kept:
            store(self.inputs, data)
        mark.write_text(state)
        self.settings.say(f"{self.name}: {len(files_in(self.inputs))} inputs")

    def replay_all(self) -> None:
        inputs = set(self.seeds() + self.regressions() + self.corpus())
        self.findings.find_leaks(self.harness, self.sift(list(inputs))[0])
        self.settings.say(f"{self.name}: {len(inputs)} inputs replayed")

    def prune(self) -> None:
        """Only inputs that were there at the start can go, so others may fuzz meanwhile."""
        before = contents(self.inputs)
        kept = self.sift(list(before.values()))[0]
        names = {store(self.inputs, data).name for data in kept}
        for path in before:
            if path.name not in names:
                path.unlink(missing_ok=True)
        (self.folder / "pruned").write_text(str(len(kept)))
        self.settings.say(f"{self.name}: pruned from {len(before)} to {len(kept)} inputs")

    def prune_if_doubled(self) -> None:
        with slots.locked(self.folder) as ours:
            mark = self.folder / "pruned"
            last = int(mark.read_text() or 0) if mark.exists() else 0
            if ours and len(files_in(self.inputs)) > max(2 * last, SMALL_CORPUS):
                self.prune()

    def watch(self, run: Run, seconds: int, stop: threading.Event) -> int:
        """Runs the engine, and takes in its failures as they come. Returns their number."""
        count = 0
        with ThreadPoolExecutor(1) as pool:
            engine = pool.submit(run.fuzz, seconds, stop)
            try:
                while wait([engine], TRIAGE_EVERY).not_done:
                    count += len(self.findings.triage(self.harness, run.saved(), run.reports))
            except BaseException:
                stop.set()
                raise
        count += self.finish(run)
        engine.result()
        return count

    def fuzz(self, engine: str, seconds: int, stop: threading.Event) -> None:
        harness, settings = self.harness, self.settings
        with slots.first_free(self.folder, engine) as slot:
            run = RUNS[engine](harness, self.findings.kit, self.inputs, slot, settings.seed,
                               settings.flags.get(engine, []))
            self.active.append(run)
            try:
                failures = self.watch(run, seconds, stop)
            finally:
                self.active.remove(run)
        turn = Turn(run.started + run.wall, self.name, harness.sanitizer, harness.code.digest, harness.code.revision,
                    engine, round(run.wall, 1), round(run.cpu, 1), run.executions, run.edges, failures, run.curve)
        self.findings.ledger.append(turn)
        self.turns.append(turn)
        settings.say(progress(run))
        if not run.sees_leaks:
            self.findings.find_leaks(harness, self.corpus())
