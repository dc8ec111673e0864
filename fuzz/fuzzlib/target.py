"""One target of a campaign: its corpus, its findings, and the work that is done on them."""
import math
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable

from . import project, slots
from .builds import Builder
from .engines import RUNS, Run, copy_inputs, merge
from .findings import Findings
from .ledger import Ledger, Turn
from .project import corpus_name, digest, files_in, store

SMALL_CORPUS = 1000  # inputs; pruning fewer would gain nothing


@dataclass
class Settings:
    corpus: Path
    regressions: Path
    say: Callable[[str], None]
    max_length: int | None = None
    seed: int | None = None
    flags: dict[str, list[str]] = field(default_factory=dict)  # for each engine
    own_seeds: list[bytes] = field(default_factory=list)


def progress(run: Run) -> str:
    return f"{run.target} {run.engine} {run.wall:.0f} s, {run.executions:,} executions, {run.edges} edges"


class Target:
    def __init__(self, name: str, builder: Builder, settings: Settings) -> None:
        self.name = name
        self.builder = builder
        self.settings = settings
        self.inputs = settings.corpus / corpus_name(name)
        self.folder = slots.home(settings.corpus) / builder.sanitizer / name
        self.findings = Findings(builder, name, settings.corpus, settings.regressions)
        self.active: list[Run] = []
        self.turns: list[Turn] = []

    def triage(self, artifacts: Path) -> int:
        known = set(self.findings.open)
        count = self.findings.triage(artifacts)
        for fault in self.findings.open - known:
            self.settings.say(f"{self.name}: FOUND {fault}")
        return count

    def recover(self) -> None:
        """Learns which findings are still open, and takes in what a killed campaign left behind."""
        self.inputs.mkdir(parents=True, exist_ok=True)
        self.findings.recheck()
        for folder in self.folder.glob("*-[0-9]*"):
            with slots.locked(folder) as ours:
                if ours:
                    if kind := RUNS.get(folder.name.rpartition("-")[0]):
                        kind(self.builder, self.name, self.inputs, folder).collect()
                    self.triage(folder / "artifacts")

    def sift(self, inputs: list[bytes]) -> list[bytes]:
        """Runs the inputs with every trial. Records those that fail, and returns enough of the
        others for all of their coverage."""
        with (slots.first_free(self.folder, "replay") as slot,
              tempfile.TemporaryDirectory(prefix="sprof42-fuzz-") as scratch):
            for data in inputs:
                store(Path(scratch, "all"), data)
            merge(self.findings.harness, Path(scratch, "kept"), [Path(scratch, "all")], slot / "artifacts")
            self.triage(slot / "artifacts")
            return [path.read_bytes() for path in files_in(Path(scratch, "kept"))]

    def seeds(self) -> list[bytes]:
        stored = [path.read_bytes() for path in files_in(project.FUZZ / "corpus" / corpus_name(self.name))]
        own = self.settings.own_seeds if project.takes_profiles(self.name) else []
        return project.seeds(self.name) + stored + own

    def regressions(self) -> list[bytes]:
        return [path.read_bytes() for path in files_in(self.findings.regressions)]

    def snapshot(self) -> list[bytes]:
        with tempfile.TemporaryDirectory(prefix="sprof42-fuzz-") as scratch:
            copy_inputs(files_in(self.inputs), Path(scratch, "all"))
            return [path.read_bytes() for path in files_in(Path(scratch, "all"))]

    def seed(self) -> None:
        """Replays the regression inputs, and the seeds too if they or the code are new to this corpus."""
        seeds, mark = self.seeds(), self.folder / "seeded"
        state = digest(" ".join([self.builder.code.digest, *map(digest, seeds)]).encode())
        is_new = not (mark.exists() and mark.read_text() == state and files_in(self.inputs))
        for data in self.sift(self.regressions() + (seeds if is_new else [])):
            store(self.inputs, data)
        mark.write_text(state)
        self.settings.say(f"{self.name}: {len(files_in(self.inputs))} inputs")

    def replay_all(self) -> None:
        inputs = set(self.seeds() + self.regressions() + self.snapshot())
        self.sift(list(inputs))
        self.settings.say(f"{self.name}: {len(inputs)} inputs replayed")

    def prune(self) -> None:
        """Only inputs that were there at the start can go, so others may fuzz meanwhile."""
        before = files_in(self.inputs)
        kept = self.sift(self.snapshot())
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

    def fuzz(self, engine: str, seconds: int, stop: threading.Event) -> None:
        """Spends all of that time, whatever fails."""
        settings, code, past_failures = self.settings, self.builder.code, False
        left = float(seconds)
        while left > 0.5 and not stop.is_set():
            with slots.first_free(self.folder, engine) as slot:
                run = RUNS[engine](self.builder, self.name, self.inputs, slot, settings.max_length, settings.seed,
                                   settings.flags.get(engine, []), past_failures=past_failures)
                self.active.append(run)
                try:
                    run.fuzz(math.ceil(left), stop)
                finally:
                    self.active.remove(run)
                turn = Turn(run.started + run.wall, self.name, self.builder.sanitizer, code.digest, code.revision,
                            engine, round(run.wall, 1), round(run.cpu, 1), run.executions, run.edges,
                            len(files_in(run.artifacts)), run.curve)
                Ledger(settings.corpus).append(turn)
                self.turns.append(turn)
                settings.say(progress(run))
                self.triage(run.artifacts)
            left -= run.wall
            past_failures = True
