"""What a campaign has done, in figures and in words."""
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .findings import Finding
from .harness import SANITIZERS
from .ledger import Turn, stamp
from .project import Kit

NO_LINE = "this place has no line, so bugs may be joined or split here; build with -g -O0 to tell"
LISTING_LINES = 40  # a longer listing is only named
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


def verdict_on(kit: Kit, path: Path, others: list[Path]) -> list[str]:
    """The rules that a file breaks, and its listing. A rule that the other inputs keep is not the cause."""
    def ask(*words: str | Path) -> str:
        return subprocess.run([kit.command(), *words], capture_output=True, text=True, errors="replace").stdout

    try:
        checked = json.loads(ask("check", "--report", "json", path, *others))["files"]
    except ValueError:
        return ["sprof42 itself fails on it"]
    broken = [{finding["rule"]: finding["message"] for finding in reversed(file["findings"])
               if finding["severity"] not in ["note", "warning"]} for file in checked]
    # Checking may end early in a file that is malformed or unsupported.
    whole = [rules for rules, file in zip(broken, checked)
             if not any(finding["class"] in ["malformed", "unsupported"] for finding in file["findings"])]
    shared = [rule for rule in reversed(broken[0]) if all(rule in rules for rules in whole)]
    lines = [f"breaks {rule}: {broken[0][rule]}" for rule in shared]
    if by_the_way := sorted(broken[0].keys() - shared):
        lines.append(f"breaks {', '.join(by_the_way)}, which other inputs of this finding do not")
    if checked[0]["verdict"] == "conforms":
        lines = [f"breaks no rule: it is a conforming {checked[0]['format']} file"]
    listing, stored = ask("dump", path), path.with_suffix(".listing")
    stored.write_text(listing)
    shown = listing.splitlines()
    return [*lines, f"listing: {os.path.relpath(stored)}",
            *(f"  {line}" for line in (shown if len(shown) <= LISTING_LINES else []))]


def describe(finding: Finding, kit: Kit, work: Path) -> str:
    first, (harness, path, failure) = finding.first, finding.smallest
    sanitizer = [] if harness.sanitizer == SANITIZERS[0] else ["--sanitizer", harness.sanitizer]
    replay = [sys.argv[0], "--work", str(work), *sanitizer, "--replay", harness.name, str(path)]
    lines = [*(f"  {line}" for line in failure.stack.splitlines()),
             *([NO_LINE] if "+0x" in failure.place else []),
             *(f"also shows as {other.smallest.failure.title}" for other in finding.effects),
             f"hits: {finding.hits + sum(other.hits for other in finding.effects)}; "
             f"first seen {stamp(first.time)} in revision {first.revision}",
             f"smallest input ({path.stat().st_size} bytes): {shlex.join(replay)}",
             *(verdict_on(kit, path, [other.input for other in finding.witnesses]) if harness.takes_profiles else [])]
    names = ", ".join(dict.fromkeys(witness.harness.name for witness in finding.witnesses))
    return "\n  ".join(map(printable, [f"{names}: {failure.title}", *lines]))


def printable(line: str) -> str:
    """A harness may print bytes of its input."""
    return "".join(character if character.isprintable() else "?" for character in line).replace("##[", "#?[")
