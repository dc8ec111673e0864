"""Adds up trials to the table of docs/fit.md, and says which of its bounds they break."""
from collections.abc import Iterator

from comparison import COSTLY, Trial

MOST_MISJUDGED = 0.01
MOST_UNKNOWN = 0.05
HEADS = ("Compiler", "Programs", "Right profiles", "of which fail", "Costly profiles", "of which pass", "Records",
         "Judged otherwise", "Unknown")


class Row:
    def __init__(self, trials: list[Trial]) -> None:
        self.programs = len({trial.build.plan for trial in trials})
        self.right = [trial.verdict.status for trial in trials if trial.right]
        self.costly = [trial.verdict.status for trial in trials if trial.cost >= COSTLY]
        self.records = sum(len(trial.applied) + len(trial.lost) for trial in trials)
        self.misjudged = sum(trial.false_hits + trial.false_misses for trial in trials) / max(self.records, 1)
        self.unknown = sum(trial.unknown for trial in trials) / max(self.records, 1)

    def cells(self) -> list[object]:
        return [self.programs, len(self.right), len(self.right) - self.right.count(0), len(self.costly),
                self.costly.count(0), self.records, f"{self.misjudged:.2%}", f"{self.unknown:.2%}"]

    def broken_bounds(self, slack: float = 1) -> Iterator[str]:
        if any(self.right):
            yield "a right profile fails"
        if not all(self.costly):
            yield "a costly profile passes"
        if self.misjudged >= slack * MOST_MISJUDGED:
            yield f"{self.misjudged:.2%} of the counts are judged otherwise than the compiler treats them"
        if self.unknown >= slack * MOST_UNKNOWN:
            yield f"{self.unknown:.2%} of the counts are unknown"


def lines(trials: list[Trial]) -> Iterator[str]:
    yield f"| {' | '.join(HEADS)} |"
    yield "|---" + "|---:" * (len(HEADS) - 1) + "|"
    for compiler in (*sorted({trial.build.plan.compiler for trial in trials}), "all"):
        row = Row([trial for trial in trials if compiler in (trial.build.plan.compiler, "all")])
        yield f"| {compiler} | {' | '.join(map(str, row.cells()))} |"
