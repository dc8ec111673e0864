"""One run of one engine on one target, and merging corpora."""
import contextlib
import os
import re
import shutil
import signal
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Iterable

from . import project
from .builds import Builder
from .project import Trouble, digest, files_in, store

TIMEOUT = 20  # seconds for one input
GRACE = 300  # seconds by which an engine may overrun its own limit, loading a large corpus
CURVE_STEP = 10  # seconds between two points of a run's curve, at least
LONGEST_INPUT = 4 << 20  # that the mutator takes
AFL_LONGEST_INPUT = 1 << 20
RUN_MARK = "SPROF42_FUZZ_RUN"
EVERY_TRIAL = {"SPROF42_FUZZ_ALL": "1"}
# One input frees far less than this quarantine, and a larger one costs time in page faults.
UNSYMBOLIZED = {"ASAN_OPTIONS": "symbolize=0:quarantine_size_mb=8:malloc_context_size=0",
                "MSAN_OPTIONS": "symbolize=0", "UBSAN_OPTIONS": "symbolize=0:print_stacktrace=1"}
AFL_UNATTENDED = {name: "1" for name in [
    "AFL_NO_UI", "AFL_NO_AFFINITY", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "AFL_FAST_CAL",
    "AFL_CMPLOG_ONLY_NEW", "AFL_SYNC_TIME"]}


def tail(path: Path, size: int = 4000) -> str:
    try:
        with path.open("rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - size))
            return file.read().decode(errors="replace")
    except FileNotFoundError:
        return ""


def last_number(pattern: str, text: str, default: int) -> int:
    found = re.findall(pattern, text, re.MULTILINE)
    return int(found[-1]) if found else default


def copy_inputs(paths: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        with contextlib.suppress(FileNotFoundError):  # another run has pruned or replaced it
            store(folder, path.read_bytes())


def merge(harness: Path, into: Path, sources: list[Path], artifacts: Path, *flags: str) -> int:
    """Copies the inputs that add coverage, and returns how many edges they add. Every input runs
    under the sanitizers with every trial, and those that fail go to `artifacts` instead."""
    into.mkdir(parents=True, exist_ok=True)
    artifacts.mkdir(parents=True, exist_ok=True)
    sources = [source for source in sources if files_in(source)]
    if not sources:
        return 0
    done = subprocess.run([harness, "-merge=1", f"-timeout={TIMEOUT}", f"-max_len={LONGEST_INPUT}",
                           f"-artifact_prefix={artifacts}/", *flags, into, *sources],
                          env=os.environ | EVERY_TRIAL | UNSYMBOLIZED, capture_output=True, text=True,
                          errors="replace", process_group=0)
    if done.returncode:
        raise Trouble(f"{harness} could not merge:\n{done.stderr[-2000:]}")
    return last_number(r"(\d+) new coverage edges", done.stderr, 0)


def end_strays(mark: Path) -> None:
    """AFL++ can leave its last child stopped, in a session of its own. The mark in its environment
    names one run's folder, so nothing else can match."""
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if os.fsencode(f"{RUN_MARK}={mark}") in environment.read_bytes().split(b"\0"):
                os.kill(int(environment.parent.name), signal.SIGKILL)


@dataclass(eq=False)
class Run(ABC):
    """All that the engine makes goes to `corpus` or stays in `folder`, where collect() finds it
    even after the campaign was killed."""
    engine: ClassVar[str]
    builder: Builder
    target: str
    corpus: Path
    folder: Path
    max_length: int | None = None
    seed: int | None = None
    flags: list[str] = field(default_factory=list)
    structured: bool = True
    past_failures: bool = False  # go on after a failure, which AFL++ always does
    environment: dict[str, str] = field(default_factory=dict)

    started: float = field(default_factory=time.time)
    wall: float = 0
    cpu: float = 0
    executions: int = 0
    edges: int = 0
    curve: list[tuple[int, int]] = field(default_factory=list)  # seconds from the start, and edges

    @property
    def artifacts(self) -> Path:
        return self.folder / "artifacts"

    @property
    def harness(self) -> str:
        return str(self.builder.harness(self.engine, self.target))

    @property
    def longest(self) -> int:
        return self.max_length or project.max_length(self.target)

    @abstractmethod
    def start(self, seconds: int) -> tuple[list[str], dict[str, str]]:
        """Prepares the folder, and returns the command and its environment."""

    @abstractmethod
    def observe(self) -> None:
        """Brings `executions` and `edges` up to date."""

    @abstractmethod
    def collect(self) -> None:
        """Moves the engine's inputs to the corpus, and its failures to the artifacts."""

    def overrun(self) -> int:
        return GRACE

    def note_progress(self) -> None:
        self.observe()
        if self.edges <= (self.curve[-1][1] if self.curve else 0):
            return
        if len(self.curve) > 1 and self.wall - self.curve[-2][0] < CURVE_STEP:
            self.curve.pop()
        self.curve.append((round(self.wall), self.edges))

    def fuzz(self, seconds: int, stop: threading.Event) -> None:
        """Ends after that time, when `stop` is set, or at a failure that the engine does not get past."""
        self.artifacts.mkdir(parents=True, exist_ok=True)
        command, environment = self.start(seconds)
        # timeout passes a signal on to all of the engine's processes, and gets one if this process dies.
        limits = ["setpriv", "--pdeathsig", "TERM", "timeout", "--kill-after=30", str(seconds + self.overrun())]
        with (self.folder / "log").open("wb") as log:
            process = subprocess.Popen(limits + command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                       env=os.environ | environment | self.environment | {RUN_MARK: str(self.folder)},
                                       process_group=0)
        started, asked = time.monotonic(), False
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if stop.is_set() and not asked:
                os.kill(process.pid, signal.SIGTERM)
                asked = True
            time.sleep(0.1)
            before, self.wall = self.wall, time.monotonic() - started
            if int(self.wall) > int(before):
                self.note_progress()
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        self.cpu = ended[2].ru_utime + ended[2].ru_stime
        end_strays(self.folder)
        self.note_progress()
        self.collect()
        timed_out = process.returncode == 124
        if not (asked or timed_out or files_in(self.artifacts)) and (process.returncode or not self.executions):
            raise Trouble(f"{self.engine} failed on {self.target}:\n{tail(self.folder / 'log', 2000)}")


class LibFuzzerRun(Run):
    """Gets past failures in its fork mode, which is slower: each job sees only a part of the corpus."""
    engine = "libfuzzer"

    @property
    def jobs(self) -> Path:
        return self.folder / "jobs"

    def overrun(self) -> int:
        return 0 if self.past_failures else GRACE  # fork mode looks at the clock only between its jobs

    def start(self, seconds: int) -> tuple[list[str], dict[str, str]]:
        self.jobs.mkdir(exist_ok=True)
        if self.past_failures:
            mode = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"]
        else:
            mode = [f"-max_total_time={seconds}", "-reload=30", f"-seed={self.seed or 0}"]
        # The entropic schedule's bookkeeping took 40% of the time.
        return ([self.harness, *mode, f"-max_len={self.longest}", f"-timeout={TIMEOUT}",
                 f"-dict={project.dictionary(self.target)}", f"-artifact_prefix={self.artifacts}/",
                 "-print_final_stats=1", "-print_funcs=0", "-entropic=0", *self.flags, str(self.corpus)],
                UNSYMBOLIZED | {"TMPDIR": str(self.jobs)} | ({} if self.structured else {"SPROF42_MUTATOR_OFF": "1"}))

    def observe(self) -> None:
        log = tail(self.folder / "log", 1 << 18)
        # In fork mode the log counts only finished jobs, and each job under way has its own log.
        counted = r"^#(\d+): " if self.past_failures else r"^(?:#|stat::number_of_executed_units: )(\d+)"
        under_way = sum(last_number(r"^(?:#|stat::number_of_executed_units: )(\d+)", tail(path), 0)
                        for path in self.jobs.glob("*/[0-9]*.log"))
        self.executions = max(self.executions, last_number(counted, log, 0) + under_way)
        self.edges = last_number(r"^#\d+\b.* cov: (\d+)", log, self.edges)

    def collect(self) -> None:
        copy_inputs(self.jobs.glob("*/C[0-9]*/*"), self.corpus)
        shutil.rmtree(self.jobs, ignore_errors=True)


def afl_statistics(text: str) -> dict[str, str]:
    return dict(re.findall(r"^(\w+) *: (.*)", text, re.MULTILINE))


def afl_last_row(header: str, rows: str) -> dict[str, str]:
    """The last whole row of plot_data, by the names of its columns, which differ between releases."""
    names = [name.strip() for name in header.removeprefix("#").split(",")]
    whole = [row for row in rows.split("\n")[:-1] if not row.startswith("#")]
    return dict(zip(names, map(str.strip, whole[-1].split(",")))) if whole else {}


class AflRun(Run):
    """Resumes its queue. The runs whose folders lie side by side share their finds, and the one
    whose folder's name ends in -0 is the main instance."""
    engine = "afl"
    earlier_executions = 0

    @property
    def out(self) -> Path:
        return self.folder.parent / "afl" / self.folder.name

    def plot_header(self) -> str:
        with contextlib.suppress(FileNotFoundError), (self.out / "plot_data").open() as plot:
            return plot.readline()
        return ""

    def source(self) -> str:
        statistics = afl_statistics(tail(self.out / "fuzzer_stats", 1 << 16))
        header = self.plot_header()
        if "command_line" in statistics and header and any(self.out.glob("*/id:*")):
            self.earlier_executions = int(statistics["execs_done"])
            (self.out / "plot_data").write_text(header)
            return "-"
        # A snapshot, since AFL++ gives up if an input vanishes while it starts, or if there is none.
        for folder in [self.out, self.folder / "start"]:
            shutil.rmtree(folder, ignore_errors=True)
        copy_inputs(files_in(self.corpus), self.folder / "start")
        store(self.folder / "start", b"\n")
        return str(self.folder / "start")

    def start(self, seconds: int) -> tuple[list[str], dict[str, str]]:
        self.out.parent.mkdir(exist_ok=True)
        # -F imports what other runs add to the corpus. The secondary instances get that from the main one.
        is_main = self.folder.name.endswith("-0")
        role = ["-M", self.folder.name, "-F", str(self.corpus)] if is_main else ["-S", self.folder.name]
        seed = ["-s", str(self.seed)] if self.seed else []
        # -c 0: this one binary has CmpLog. The harness is forked anew after 10000 inputs.
        return (["afl-fuzz", "-i", self.source(), "-o", str(self.out.parent), *role, *seed, "-V", str(seconds),
                 "-G", str(min(self.longest, AFL_LONGEST_INPUT)), "-t", "2000", "-c", "0",
                 "-x", str(project.dictionary(self.target)), *self.flags, "--", self.harness, "-10000"],
                AFL_UNATTENDED | ({"AFL_CUSTOM_MUTATOR_LIBRARY": str(self.builder.mutator)} if self.structured else {}))

    def observe(self) -> None:
        # The plot is written every few seconds, and the statistics each minute and at the end.
        for figures, column in [(afl_last_row(self.plot_header(), tail(self.out / "plot_data")), "total_execs"),
                                (afl_statistics(tail(self.out / "fuzzer_stats", 1 << 16)), "execs_done")]:
            executions = int(figures.get(column, 0)) - self.earlier_executions
            if executions > self.executions and "edges_found" in figures:
                self.executions, self.edges = executions, int(figures["edges_found"])

    def collect(self) -> None:
        """The queue passes through the sanitized build on its way into the corpus."""
        self.artifacts.mkdir(parents=True, exist_ok=True)
        for pattern, prefix in [("crashes*", "crash"), ("hangs*", "timeout")]:
            for folder in self.out.glob(pattern):
                for path in folder.glob("id:*"):
                    path.replace(self.artifacts / f"{prefix}-{digest(path.read_bytes())}")
                shutil.rmtree(folder)

        list_path, new, sound = self.folder / "collected", self.folder / "new", self.folder / "sound"
        collected = set(list_path.read_text().split()) if list_path.exists() else set()
        known = collected | {path.name for path in files_in(self.folder / "start") + files_in(self.corpus)}
        # While AFL++ resumes, its queue is in _resume.
        for path in [*self.out.glob("queue/id:*"), *self.out.glob("_resume/id:*")]:
            data = path.read_bytes()
            collected.add(digest(data))
            if digest(data) not in known:
                store(new, data)
        merge(self.builder.harness("libfuzzer", self.target), sound, [new], self.artifacts)
        copy_inputs(files_in(sound), self.corpus)
        list_path.write_text("\n".join(collected))
        for folder in [new, sound, self.folder / "start"]:
            shutil.rmtree(folder, ignore_errors=True)


RUNS: dict[str, type[Run]] = {"libfuzzer": LibFuzzerRun, "afl": AflRun}
ENGINES = list(RUNS)
