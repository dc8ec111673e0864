"""The record of runs and failures. It is kept beside the corpus, with a file for each machine."""
import calendar
import fcntl
import json
import socket
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .project import Trouble

TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
FIRST_FORMAT = "# sprof42 fuzz runs 1"


def stamp(seconds: float) -> str:
    return time.strftime(TIME_FORMAT, time.gmtime(seconds))


@dataclass
class Entry:
    time: float  # when it was recorded, in seconds since 1970
    target: str
    sanitizer: str
    code: str
    revision: str


@dataclass
class Turn(Entry):
    """One run of one engine."""
    engine: str
    wall: float
    cpu: float
    executions: int
    edges: int
    failures: int
    curve: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Sighting(Entry):
    """Inputs that showed one fault, and the smallest that is known."""
    fault: str
    stack: str
    input: str  # its name under failing/
    hits: int


KINDS: dict[str, type[Turn] | type[Sighting]] = {"Turn": Turn, "Sighting": Sighting}


def read_first_format(path: Path) -> list[Entry]:
    """The tables that earlier releases wrote, which do not say what code ran."""
    lines = path.read_text().splitlines()
    if lines[:1] != [FIRST_FORMAT]:
        raise Trouble(f"{path}:1: expected {FIRST_FORMAT!r}")
    turns: list[Entry] = []
    for number, line in enumerate(lines[2:], 3):
        try:
            ended, target, engine, wall, cpu, executions, edges, findings = line.split("\t")
            turns.append(Turn(calendar.timegm(time.strptime(ended, TIME_FORMAT)), target, "address,undefined",
                              "unknown", "unknown", engine, float(wall), float(cpu), int(executions), int(edges),
                              int(findings)))
        except ValueError as error:
            raise Trouble(f"{path}:{number}: not a run: {error}") from error
    return turns


def read_lines(path: Path) -> list[Entry]:
    entries: list[Entry] = []
    # What follows the last line feed is being written, or was when the machine stopped.
    for number, line in enumerate(path.read_text().split("\n")[:-1], 1):
        try:
            fields = json.loads(line)
            entries.append(KINDS[fields.pop("kind")](**fields))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise Trouble(f"{path}:{number}: not a run or a failure: {error}") from error
    return entries


class Ledger:
    def __init__(self, corpus: Path) -> None:
        self.corpus = corpus

    def append(self, entry: Entry) -> None:
        self.corpus.mkdir(parents=True, exist_ok=True)
        with (self.corpus / f"ledger-{socket.gethostname()}.jsonl").open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            file.truncate(file.read().rfind(b"\n") + 1)
            file.write(json.dumps({"kind": type(entry).__name__} | asdict(entry)).encode() + b"\n")

    def entries(self) -> list[Entry]:
        """Of all machines, oldest first."""
        files = [*map(read_first_format, self.corpus.glob("runs-*.tsv")),
                 *map(read_lines, self.corpus.glob("ledger-*.jsonl"))]
        return sorted((entry for file in files for entry in file), key=lambda entry: entry.time)

    def turns(self) -> list[Turn]:
        return [entry for entry in self.entries() if isinstance(entry, Turn)]

    def sightings(self) -> list[Sighting]:
        return [entry for entry in self.entries() if isinstance(entry, Sighting)]
