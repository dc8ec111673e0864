"""One run of one engine on one target, and merging corpora."""
import contextlib
import os
import re
import signal
import subprocess
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterable

from .project import MAX_LENGTH, Builder, Trouble, dictionary, files_in, store

ENGINES = ["libfuzzer", "afl"]
TIMEOUT = 20  # seconds for one input
RUN_MARK = "SPROF42_FUZZ_RUN"
EVERY_TRIAL = {"SPROF42_FUZZ_ALL": "1"}
# One input frees far less than this quarantine, and a larger one costs time in page faults.
UNSYMBOLIZED = {"ASAN_OPTIONS": "symbolize=0:quarantine_size_mb=8:malloc_context_size=0",
                "UBSAN_OPTIONS": "symbolize=0:print_stacktrace=1"}
AFL_UNATTENDED = {name: "1" for name in [
    "AFL_NO_UI", "AFL_NO_AFFINITY", "AFL_SKIP_CPUFREQ", "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "AFL_FAST_CAL",
    "AFL_CMPLOG_ONLY_NEW", "AFL_SYNC_TIME"]}


def tail(path: Path, size: int = 4000) -> str:
    if not path.exists():
        return ""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - size))
        return file.read().decode(errors="replace")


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
    done = subprocess.run([harness, "-merge=1", f"-timeout={TIMEOUT}", f"-artifact_prefix={artifacts}/", *flags, into,
                           *filter(Path.is_dir, sources)], env=os.environ | EVERY_TRIAL | UNSYMBOLIZED,
                          capture_output=True, text=True, errors="replace", process_group=0)
    if done.returncode:
        raise Trouble(f"{harness} could not merge:\n{done.stderr[-2000:]}")
    return last_number(r"(\d+) new coverage edges", done.stderr, 0)


def end_strays(mark: str) -> None:
    """AFL++ can leave its last child stopped, in a session of its own. The mark in its environment
    names one run's scratch folder, so nothing else can match."""
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if os.fsencode(f"{RUN_MARK}={mark}") in environment.read_bytes().split(b"\0"):
                os.kill(int(environment.parent.name), signal.SIGKILL)


@dataclass
class Run:
    builder: Builder
    engine: str
    target: str
    corpus: Path
    scratch: Path
    structured: bool = True
    flags: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    wall: float = 0
    cpu: float = 0
    executions: int = 0
    edges: int = 0

    @property
    def artifacts(self) -> Path:
        return self.scratch / "artifacts"

    def command(self, seconds: int) -> tuple[list[str], dict[str, str]]:
        harness = str(self.builder.harness(self.engine, self.target))
        if self.engine == "libfuzzer":
            # The entropic schedule's bookkeeping took 40% of the time.
            return ([harness, f"-max_total_time={seconds}", f"-max_len={MAX_LENGTH}", f"-timeout={TIMEOUT}",
                     f"-dict={dictionary(self.target)}", f"-artifact_prefix={self.artifacts}/", "-reload=30",
                     "-print_final_stats=1", "-print_funcs=0", "-entropic=0", *self.flags, str(self.corpus)],
                    UNSYMBOLIZED | ({} if self.structured else {"SPROF42_MUTATOR_OFF": "1"}))
        # -F imports what other runs add to the corpus meanwhile. -c 0: this one binary has CmpLog.
        # The harness is forked anew after 10000 inputs.
        return (["afl-fuzz", "-i", str(self.scratch / "start"), "-o", str(self.scratch), "-M", "afl",
                 "-F", str(self.corpus), "-V", str(seconds), "-G", str(MAX_LENGTH), "-t", "2000", "-c", "0",
                 "-x", str(dictionary(self.target)), *self.flags, "--", harness, "-10000"],
                AFL_UNATTENDED | ({"AFL_CUSTOM_MUTATOR_LIBRARY": str(self.builder.mutator)} if self.structured else {}))

    def observe(self) -> None:
        if self.engine == "libfuzzer":
            log = tail(self.scratch / "log", 1 << 18)
            self.executions = last_number(r"^(?:#|stat::number_of_executed_units: )(\d+)", log, self.executions)
            self.edges = last_number(r"^#\d+\s.* cov: (\d+)", log, self.edges)
        else:
            plot = tail(self.scratch / "afl" / "plot_data")
            self.executions = last_number(r"(\d+), \d+\n", plot, self.executions)
            self.edges = last_number(r", (\d+)\n", plot, self.edges)

    def fuzz(self, seconds: int, stop: threading.Event) -> None:
        """Ends after that time, when `stop` is set or, with libFuzzer, at the first failure."""
        self.artifacts.mkdir(parents=True)
        if self.engine == "afl":
            # A snapshot, since AFL++ gives up if an input vanishes while it starts.
            copy_inputs(files_in(self.corpus), self.scratch / "start")
        command, environment = self.command(seconds)
        environment[RUN_MARK] = str(self.scratch)
        with (self.scratch / "log").open("wb") as log:
            process = subprocess.Popen(command, env=os.environ | environment | self.environment,
                                       stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0)
        started, asked = time.monotonic(), False
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if stop.is_set() and not asked:
                os.kill(process.pid, signal.SIGINT)
                asked = True
            time.sleep(0.1)
            if int(time.monotonic() - started) > int(self.wall):
                self.observe()
            self.wall = time.monotonic() - started
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        self.cpu = ended[2].ru_utime + ended[2].ru_stime
        self.observe()
        if self.engine == "afl":
            end_strays(str(self.scratch))
            self.harvest()
        if (process.returncode or not self.executions) and not asked and not files_in(self.artifacts):
            raise Trouble(f"{self.engine} failed on {self.target}:\n{tail(self.scratch / 'log', 2000)}")

    def harvest(self) -> None:
        """Hands AFL++'s queue to the shared corpus, and its failures to the artifacts."""
        out = self.scratch / "afl"
        stats = tail(out / "fuzzer_stats", 1 << 16)
        self.executions = last_number(r"^execs_done +: (\d+)", stats, self.executions)
        self.edges = last_number(r"^edges_found +: (\d+)", stats, self.edges)
        for kind, prefix in [("crashes", "crash"), ("hangs", "timeout")]:
            for number, path in enumerate((out / kind).glob("id*")):
                path.rename(self.artifacts / f"{prefix}-afl-{number}")
        copy_inputs((out / "queue").glob("id*,src:*"), self.scratch / "new")
        merge(self.builder.harness("libfuzzer", self.target), self.scratch / "sound", [self.scratch / "new"],
              self.artifacts)
        copy_inputs(files_in(self.scratch / "sound"), self.corpus)
