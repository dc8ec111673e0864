"""What a campaign has done, in figures and in words."""
import os
import shlex
import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .builds import SANITIZERS
from .findings import Finding
from .ledger import Turn, stamp

COLUMNS = ["target", "engine", "wall s", "CPU s", "executions", "per second", "edges", "last new edge"]


@dataclass
class Series:
    """The turns of one engine on one target, oldest first. Each engine counts edges in its own way."""
    target: str
    engine: str
    turns: list[Turn]

    @property
    def wall(self) -> float:
        return sum(turn.wall for turn in self.turns)

    def gains(self) -> list[tuple[float, int, float]]:
        """Each new record of edges: the seconds of fuzzing up to it, the edges, and the time of day."""
        gains: list[tuple[float, int, float]] = []
        spent = 0.0
        for turn in self.turns:
            for second, edges in turn.curve or [(round(turn.wall), turn.edges)]:
                if edges > (gains[-1][1] if gains else 0):
                    gains.append((spent + second, edges, turn.time - turn.wall + second))
            spent += turn.wall
        return gains

    def cells(self) -> list[str]:
        executions, gains = sum(turn.executions for turn in self.turns), self.gains()
        return [self.target, self.engine, f"{self.wall:.0f}", f"{sum(turn.cpu for turn in self.turns):.0f}",
                f"{executions:,}", f"{executions / max(self.wall, 0.1):,.0f}",
                str(gains[-1][1] if gains else 0), stamp(gains[-1][2]) if gains else "-"]


def series_of(turns: list[Turn]) -> list[Series]:
    groups = defaultdict(list)
    for turn in turns:
        engine = turn.engine if turn.sanitizer == SANITIZERS[0] else f"{turn.engine}/{turn.sanitizer}"
        if turn.wall:
            groups[turn.target, engine].append(turn)
    return [Series(target, engine, group) for (target, engine), group in sorted(groups.items())]


def table(turns: list[Turn]) -> str:
    rows = [COLUMNS, *(series.cells() for series in series_of(turns))]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(cell.ljust(width) if index < 2 else cell.rjust(width)
                               for index, (cell, width) in enumerate(zip(row, widths))) for row in rows)


def of_one_code(turns: list[Turn], current: str) -> tuple[str, list[Turn]]:
    """The turns of the current code, or else of the code that ran last, and a sentence that says which."""
    if not turns:
        return "No run has finished.", []
    code = current if any(turn.code == current for turn in turns) else turns[-1].code
    chosen = [turn for turn in turns if turn.code == code]
    heading = f"Runs of revision {chosen[-1].revision}."
    if code != current:
        heading += " The sources have changed since, and have not been fuzzed as they are now."
    if len(chosen) < len(turns):
        heading += f" Runs of other code, left out: {len(turns) - len(chosen)}."
    return heading, chosen


def describe(finding: Finding, work: Path) -> str:
    first = finding.first
    sanitizer = [] if first.sanitizer == SANITIZERS[0] else ["--sanitizer", first.sanitizer]
    replay = [sys.argv[0], "--work", str(work), *sanitizer, "--replay", first.target, os.path.relpath(finding.input)]
    lines = [f"hits: {finding.hits}; first seen {stamp(first.time)} in revision {first.revision}",
             f"smallest input ({finding.input.stat().st_size} bytes): {shlex.join(replay)}",
             textwrap.indent(finding.last.stack, "  ")]
    return f"{first.target}: {first.fault}\n" + textwrap.indent("\n".join(filter(None, lines)), "  ")
