"""The record of finished runs, kept beside the corpus with a file for each machine."""
import socket
import time
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from .engines import Run
from .project import Trouble

VERSION_LINE = "# sprof42 fuzz runs 1"


@dataclass
class Entry:
    ended: str
    target: str
    engine: str
    wall: float
    cpu: float
    executions: int
    edges: int
    findings: int


def append(corpus: Path, run: Run, findings: int) -> Entry:
    entry = Entry(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), run.target, run.engine, round(run.wall, 1),
                  round(run.cpu, 1), run.executions, run.edges, findings)
    path = corpus / f"runs-{socket.gethostname()}.tsv"
    with path.open("a") as file:
        if file.tell() == 0:
            print(VERSION_LINE, "\t".join(field.name for field in fields(Entry)), sep="\n", file=file)
        print(*astuple(entry), sep="\t", file=file)
    return entry


def since_last_finding(corpus: Path) -> list[Entry]:
    """The runs of each target after the last in which any engine found something."""
    entries = []
    for path in corpus.glob("runs-*.tsv"):
        lines = path.read_text().splitlines()
        if lines[:1] != [VERSION_LINE]:
            raise Trouble(f"{path}:1: expected {VERSION_LINE!r}")
        for number, line in enumerate(lines[2:], 3):
            try:
                ended, target, engine, wall, cpu, executions, edges, findings = line.split("\t")
                entries.append(Entry(ended, target, engine, float(wall), float(cpu), int(executions), int(edges),
                                     int(findings)))
            except ValueError as error:
                raise Trouble(f"{path}:{number}: not a run: {error}") from error
    entries.sort(key=lambda entry: entry.ended)
    last = {entry.target: entry.ended for entry in entries if entry.findings}
    return [entry for entry in entries if entry.ended > last.get(entry.target, "")]


def table(entries: list[Entry]) -> str:
    """Edges are the engine's own count at the end of the last run. Engines count differently."""
    row = "{:<15} {:<10} {:>8} {:>8} {:>13} {:>6} {:>9}".format
    lines = [row("target", "engine", "wall s", "CPU s", "executions", "edges", "findings")]
    for key in sorted({(entry.target, entry.engine) for entry in entries}):
        runs = [entry for entry in entries if (entry.target, entry.engine) == key]
        lines.append(row(*key, round(sum(run.wall for run in runs)), round(sum(run.cpu for run in runs)),
                         f"{sum(run.executions for run in runs):,}", runs[-1].edges,
                         max(run.findings for run in runs)))
    return "\n".join(lines)
