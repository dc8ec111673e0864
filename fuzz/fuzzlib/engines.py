"""One run of one engine on one harness."""
import contextlib
import math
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
from typing import IO, ClassVar

from .harness import Harness, Reports, reports_in, sanitizer_options
from .project import MAX_LENGTH, Kit, Trouble, contents, digest, files_in, output_of, store, tool

GRACE = 300  # seconds by which an engine may overrun its own limit, loading a large corpus
CURVE_STEP = 10  # seconds between two points of a run's curve, at least
LOG_KEPT = 1 << 17  # characters; the report of a stack overflow is long
IMPATIENCE = 20  # after a timeout, slow inputs are cut short for that many times as long
AFL_LONGEST_INPUT = 1 << 20
RUN_MARK = "SPROF42_FUZZ_RUN"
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
    harness: Harness
    kit: Kit
    corpus: Path
    folder: Path
    seed: int | None = None
    flags: list[str] = field(default_factory=list)

    started: float = field(default_factory=time.time)
    wall: float = 0
    cpu: float = 0
    executions: int = 0
    edges: int = 0
    curve: list[tuple[int, int]] = field(default_factory=list)  # seconds from the start, and edges
    reports: Reports = field(default_factory=dict)
    sees_leaks: bool = False

    @property
    def artifacts(self) -> Path:
        return self.folder / "artifacts"

    @abstractmethod
    def fuzz(self, seconds: int, stop: threading.Event) -> None:
        """Ends after that time or when `stop` is set, whatever fails."""

    def saved(self) -> list[Path]:
        """The failing inputs that are whole, while the engine runs."""
        return [self.artifacts / name for name in list(self.reports)]

    def collect(self) -> None:
        """Afterwards moves the engine's inputs to the corpus, and its failures to the artifacts."""


class ProcessRun(Run):
    log = ""  # the end of what the engine has printed

    def hear(self, text: str) -> None:
        self.log = (self.log + text)[-LOG_KEPT:]

    def observe(self) -> None:
        """Brings `executions` and `edges` up to date, if hear() does not."""

    def listen(self, output: IO[bytes]) -> None:
        while text := os.read(output.fileno(), 1 << 16):
            self.hear(text.decode(errors="replace"))
            time.sleep(0.002)  # an engine prints line by line, and waking for each would take its time

    def note_progress(self) -> None:
        self.observe()
        if self.edges <= (self.curve[-1][1] if self.curve else 0):
            return
        if len(self.curve) > 1 and self.wall - self.curve[-2][0] < CURVE_STEP:
            self.curve.pop()
        self.curve.append((round(self.wall), self.edges))

    def execute(self, command: list[str], environment: dict[str, str], seconds: int, stop: threading.Event) -> int:
        """Returns the engine's exit status, or 0 if it had to be ended."""
        self.artifacts.mkdir(parents=True, exist_ok=True)
        # timeout passes a signal on to all of the engine's processes, and gets one if this process dies.
        limits = ["setpriv", "--pdeathsig", "TERM", "timeout", "--kill-after=30", str(seconds + GRACE)]
        process = subprocess.Popen(limits + command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT, cwd=self.folder, process_group=0,
                                   env=os.environ | environment | {RUN_MARK: str(self.folder)})
        with process:
            listener = threading.Thread(target=self.listen, args=[process.stdout])
            listener.start()
            origin, asked = time.monotonic() - self.wall, False
            while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
                if stop.is_set() and not asked:
                    os.kill(process.pid, signal.SIGTERM)
                    asked = True
                time.sleep(0.05)
                before, self.wall = self.wall, time.monotonic() - origin
                if int(self.wall) > int(before):
                    self.note_progress()
            process.returncode = os.waitstatus_to_exitcode(ended[1])
            self.cpu += ended[2].ru_utime + ended[2].ru_stime
            end_strays(self.folder)
            listener.join()
        self.note_progress()
        return 0 if asked or process.returncode == 124 else process.returncode

    def trouble(self) -> Trouble:
        return Trouble(f"{self.engine} failed on {self.harness.name}:\n{self.log[-2000:]}")


class LibFuzzerRun(ProcessRun):
    """libFuzzer ends at its first failure. It is then started again, with runtime/restart.c to carry it
    past the next ones. It looks for no more leaks, since each report of one costs thousands of executions."""
    engine = "libfuzzer"
    earlier_executions = 0
    initialised = False
    last_saved = ""  # by this process

    def hear(self, text: str) -> None:
        recent = self.log[self.log.rfind("\n") + 1:] + text
        for count in re.findall(r"^(?:#|stat::number_of_executed_units: )(\d+)\s", recent, re.MULTILINE):
            self.executions = max(self.executions, self.earlier_executions + int(count))
        self.edges = max([self.edges, *map(int, re.findall(r"^#\d+\t.* cov: (\d+) ", recent, re.MULTILINE))])
        self.initialised |= "\tINITED" in recent
        reports, rest = reports_in(self.log + text)
        self.last_saved = next(reversed(reports), self.last_saved)
        self.reports.update(reports)
        self.log = rest[-LOG_KEPT:]

    def environment(self) -> dict[str, str]:
        """A program that has a custom mutator of its own keeps it."""
        symbols = output_of("nm", "--defined-only", self.harness.program)
        if not (address := re.search(r"^(\w+) . LLVMFuzzerMutate$", symbols, re.MULTILINE)):
            return {}
        preload = self.kit.library("preload")  # LD_PRELOAD cannot hold a path with a space
        return ({"LD_PRELOAD": preload.name, "SPROF42_FUZZ_MUTATE": address[1],
                 "LD_LIBRARY_PATH": ":".join(filter(None, [str(preload.parent), os.environ.get("LD_LIBRARY_PATH")]))}
                | ({} if self.harness.takes_profiles else {"SPROF42_MUTATOR_OFF": "1"}))

    def start(self, seconds: int, stop: threading.Event) -> int:
        """Runs one process. Without `sees_leaks` it goes on after a failure."""
        harness = self.harness
        self.earlier_executions, self.initialised, self.last_saved = self.executions, False, ""
        if self.sees_leaks:
            mode, environment = ["-reload=30"], sanitizer_options()
        else:
            mode = ["-reload=1", "-detect_leaks=0", "-reduce_inputs=0"]  # each copy would reduce them anew
            environment = sanitizer_options("detect_leaks=0")
            environment["SPROF42_FUZZ_RESTART"] = str(IMPATIENCE * harness.search_timeout)
        return self.execute([str(harness.program), *mode, f"-max_total_time={seconds}", f"-dict={harness.dictionary}",
                             f"-seed={self.seed + self.executions if self.seed else 0}",
                             f"-timeout={harness.search_timeout}", f"-max_len={harness.max_length}",
                             f"-len_control={0 if harness.takes_profiles else 100}",
                             f"-artifact_prefix={self.artifacts}/", "-print_final_stats=1", "-print_funcs=0",
                             *harness.libfuzzer_flags, *self.flags, str(self.corpus)],
                            environment | self.environment(), seconds, stop)

    def fuzz(self, seconds: int, stop: threading.Event) -> None:
        tool("llvm-symbolizer")  # hear() needs it, and has nobody to tell if it is missing
        self.sees_leaks = True
        while seconds - self.wall > 0.5 and self.start(math.ceil(seconds - self.wall), stop):
            # Without a saved input, only the check for leaks at the very end may fail.
            if not (self.last_saved or self.sees_leaks and "LeakSanitizer: detected" in self.log):
                raise self.trouble()
            if not self.initialised:
                self.drop_from_corpus(self.last_saved.rpartition("-")[2])
            self.sees_leaks = False
        if not (self.executions or stop.is_set()):
            raise self.trouble()

    def drop_from_corpus(self, failing: str) -> None:
        """The input with that digest would end every later run at its start."""
        if failing == digest(b""):
            raise Trouble(f"libFuzzer cannot start, since {self.harness.name} fails on the empty input; "
                          "mend that first, or name the source in place of the program")
        for path, data in contents(self.corpus).items():
            if digest(data[:self.harness.max_length]) == failing:
                path.unlink(missing_ok=True)


def afl_statistics(text: str) -> dict[str, str]:
    return dict(re.findall(r"^(\w+) *: (.*)", text, re.MULTILINE))


def afl_last_row(header: str, rows: str) -> dict[str, str]:
    """The last whole row of plot_data, by the names of its columns, which differ between releases."""
    names = [name.strip() for name in header.removeprefix("#").split(",")]
    whole = [row for row in rows.split("\n")[:-1] if not row.startswith("#")]
    return dict(zip(names, map(str.strip, whole[-1].split(",")))) if whole else {}


class AflRun(ProcessRun):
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
        for data in contents(self.corpus).values() or [b"\n"]:
            store(self.folder / "start", data)
        return str(self.folder / "start")

    def fuzz(self, seconds: int, stop: threading.Event) -> None:
        harness = self.harness
        self.out.parent.mkdir(exist_ok=True)
        # -F imports what other runs add to the corpus. The secondary instances get that from the main one.
        is_main = self.folder.name.endswith("-0")
        role = ["-M", self.folder.name, "-F", str(self.corpus)] if is_main else ["-S", self.folder.name]
        seed = ["-s", str(self.seed)] if self.seed else []
        # AFL++ soon gives up on a slow input, going by the time that the seeds take. Long inputs need more.
        timeout = ["-t", "2000"] if harness.max_length > MAX_LENGTH else []
        mutator = {"AFL_CUSTOM_MUTATOR_LIBRARY": str(self.kit.library("afl"))} if harness.takes_profiles else {}
        # -c 0: this one binary has CmpLog, if any has.
        status = self.execute([tool("afl-fuzz"), "-i", self.source(), "-o", str(self.out.parent), *role, *seed,
                               "-V", str(seconds), "-G", str(min(harness.max_length, AFL_LONGEST_INPUT)), "-c", "0",
                               *timeout, "-x", str(harness.dictionary), *self.flags,
                               "--", str(harness.programs["afl"]), *harness.afl_arguments],
                              AFL_UNATTENDED | mutator, seconds, stop)
        if status or not (self.executions or stop.is_set()):
            raise self.trouble()

    def saved(self) -> list[Path]:
        return [path for path in self.out.glob("crashes/id:*") if path.stat().st_mtime < time.time() - 1]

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

        list_path = self.folder / "collected"
        collected = set(list_path.read_text().split()) if list_path.exists() else set()
        known = collected | {path.name for path in files_in(self.folder / "start") + files_in(self.corpus)}
        # While AFL++ resumes, its queue is in _resume.
        queue = [path.read_bytes() for path in [*self.out.glob("queue/id:*"), *self.out.glob("_resume/id:*")]]
        sound, self.reports = self.harness.distil([data for data in queue if digest(data) not in known], self.artifacts)
        for data in sound:
            store(self.corpus, data)
        list_path.write_text("\n".join(collected.union(map(digest, queue))))
        shutil.rmtree(self.folder / "start", ignore_errors=True)
