"""What the benchmarks share: timing commands, and saying when one cannot run."""
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple, Optional, Union

ROOT = Path(__file__).resolve().parent.parent
SPROF42 = ROOT / "build" / "bin" / "sprof42"

Word = Union[str, Path]
Command = list[Word]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float  # at the peak


def need(*programs: Word) -> None:
    for program in programs:
        if not shutil.which(program):
            print(f"cannot run without {program}: ci/test and `ci/install bench` install it", file=sys.stderr)
            sys.exit(77)


def output_of(*command: Word, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cost_of(command: Command, status: int) -> Cost:
    """GNU time gives the peak: a child of this process would count the interpreter's memory too."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start, cpu_start = time.perf_counter(), cpu_seconds()
        done = subprocess.run(["time", "-q", "-f", "%M", "-o", peak.name, *command], stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if done.returncode != status:
            sys.exit(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{done.stderr.decode()[-3000:]}")
        return Cost(seconds, cpu_seconds() - cpu_start, int(peak.read()) / 1024)


def race(runs: int, *commands: Command, status: int = 0, output: Optional[Path] = None) -> list[Cost]:
    """The medians of each command. They run in turns, so that all meet the same load."""
    costs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(runs):
        for command, own in zip(commands, costs):
            if output:
                output.unlink(missing_ok=True)
            own.append(cost_of(command, status))
    return [Cost(*(statistics.median(column) for column in zip(*own))) for own in costs]
