"""What a campaign fuzzes, be it one of our targets or the user's reader, and how inputs are run through it."""
import contextlib
import functools
import os
import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterator

from . import faults
from .faults import Failure
from .project import MAX_LENGTH, Trouble, digest, files_in, output_of, store, tool

SANITIZERS = ["address,undefined", "address", "undefined", "memory"]
LONGEST_INPUT = 4 << 20  # that the mutator takes
EVERY_TRIAL = {"SPROF42_FUZZ_ALL": "1"}
SAVED = re.compile(r"Test unit written to (.*)\n")
SEEN_AFTER = 1  # seconds for which a harness may go on after its first error

# What a harness printed when it failed on each input, by the name under which the input was saved.
Reports = dict[str, Failure | None]


def sanitizer_options(more: str = "") -> dict[str, str]:
    """Reports come without symbols, which take far longer than the failure. The user's own options stay."""
    common = "symbolize=0:color=never:log_path=stderr:halt_on_error=1:handle_abort=1:handle_sigill=1:handle_sigtrap=1"
    # One input frees far less than this quarantine, and a larger one costs time in page faults.
    own = {"ASAN_OPTIONS": "quarantine_size_mb=8:malloc_context_size=8:print_legend=0:verify_asan_link_order=0",
           "MSAN_OPTIONS": "", "UBSAN_OPTIONS": "print_stacktrace=1"}
    return {name: f"{options}:{os.environ.get(name, '')}:{common}:{more}" for name, options in own.items()}


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="sprof42-fuzz-") as folder:
        yield Path(folder)


@dataclass(frozen=True)
class Code:
    digest: str  # of the sources; a commit that changes only the manual leaves it alone
    revision: str = field(compare=False)


@dataclass(eq=False)
class Harness:
    """A libFuzzer program. It has the sanitizers, and so it judges what any engine finds."""
    name: str
    sanitizer: str
    code: Code
    programs: dict[str, Path]  # for each engine
    dictionary: Path
    seeds: Callable[[], list[bytes]]
    takes_profiles: bool = True
    max_length: int = MAX_LENGTH
    timeout: int = 20  # seconds after which an input hangs
    search_timeout: int = 20  # and after which an engine suspects it
    libfuzzer_flags: tuple[str, ...] = ()
    afl_arguments: list[str] = field(default_factory=lambda: ["-10000"])  # it is forked anew after that many inputs

    @property
    def program(self) -> Path:
        return self.programs["libfuzzer"]

    def run(self, inputs: list[bytes], timeout: int, options: str = "", *flags: str) -> tuple[Failure | None, int]:
        """The first failure, and how many inputs were started."""
        with scratch_folder() as folder:
            for number, data in enumerate(inputs):
                (folder / str(number)).write_bytes(data)
            done = subprocess.run([self.program, f"-timeout={timeout}", *flags, *map(str, range(len(inputs)))],
                                  cwd=folder, env=os.environ | EVERY_TRIAL | sanitizer_options(options),
                                  stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                                  text=True, errors="replace", process_group=0)
        started = len(re.findall(r"Running: \d+\n", done.stderr))
        if not started:
            raise Trouble(f"{self.name} fails before it reads an input:\n{done.stderr[-2000:]}")
        return faults.read(done.stderr) or (SILENT if done.returncode else None), started

    def outcomes(self, inputs: list[bytes]) -> Iterator[Failure | None]:
        """For each input in turn. One process takes them all, up to one that fails."""
        while inputs:
            failure, started = self.run(inputs, self.search_timeout)
            yield from [None] * (started - 1) + [failure]
            inputs = inputs[started:]

    def examine(self, data: bytes) -> Failure | None:
        """Runs one input alone. After a stray access it is run again, to see what that leads to."""
        failure = self.run([data], self.timeout)[0]
        if failure and faults.STRAY_ACCESS.search(failure.kind):
            further = self.run([data], SEEN_AFTER, "halt_on_error=0:detect_leaks=0")[0]
            return further if further and further.place == failure.place else failure
        return failure

    def leaks(self, inputs: list[bytes]) -> list[str]:
        """The places of all that these inputs leak, from one check at the end."""
        failure = self.run(inputs, self.timeout, "", "-detect_leaks=0")[0] if inputs else None
        return failure.places if failure and failure.kind == faults.LEAK else []

    def distil(self, inputs: list[bytes], artifacts: Path) -> tuple[list[bytes], Reports]:
        """Runs the inputs with every trial, and returns enough of them for all their coverage.
        Those that fail go to `artifacts` instead."""
        artifacts.mkdir(parents=True, exist_ok=True)
        if not any(inputs):
            return [], {}
        with scratch_folder() as folder:
            (folder / "kept").mkdir()
            for data in inputs:
                store(folder / "all", data)
            done = subprocess.run([self.program, f"-timeout={self.search_timeout}", f"-max_len={LONGEST_INPUT}",
                                   f"-artifact_prefix={artifacts}/", "-merge=1", "kept", "all"],
                                  cwd=folder, env=os.environ | EVERY_TRIAL | sanitizer_options("detect_leaks=0"),
                                  stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                                  text=True, errors="replace", process_group=0)
            if done.returncode:
                raise Trouble(f"{self.name} could not merge its inputs:\n{done.stderr[-2000:]}")
            return [path.read_bytes() for path in files_in(folder / "kept")], reports_in(done.stderr)[0]

    def replay(self, path: Path) -> bool:
        """Shows the harness's own report. True if the input fails."""
        options = sanitizer_options(f"symbolize=1:external_symbolizer_path={shlex.quote(tool('llvm-symbolizer'))}")
        with scratch_folder() as folder:
            return subprocess.run([self.program, f"-timeout={self.timeout}", path.resolve()], cwd=folder,
                                  env=os.environ | EVERY_TRIAL | options).returncode != 0


SILENT = Failure("a failure without a report", "a failure without a report")


def reports_in(log: str) -> tuple[Reports, str]:
    """Of each input that libFuzzer says it has saved; and the rest of the log."""
    *parts, rest = SAVED.split(log)
    return {Path(path).name: faults.read(report) for report, path in zip(parts[::2], parts[1::2])}, rest


class AflHarness(Harness):
    """An AFL++ program that has no libFuzzer build beside it. As for AFL++, an exit status is no failure."""

    @property
    def program(self) -> Path:
        return self.programs["afl"]

    @functools.cached_property
    def tracer(self) -> dict[str, str]:
        """A program without a sanitizer borrows the one that only prints the stack at a signal."""
        if re.search(rb"__[amt]san_init|__ubsan_handle", self.program.read_bytes()):
            return {}
        folder = Path(output_of(tool("clang"), "-print-runtime-dir").strip())
        for library in folder.glob("libclang_rt.ubsan_standalone*.so"):
            if library.stem.endswith(("standalone", os.uname().machine)):
                return {"LD_PRELOAD": str(library)}
        raise Trouble(f"{self.name} has no sanitizer to print its stack, and {folder} has none to lend")

    def start(self, data: bytes, timeout: int, options: str) -> tuple[str, Failure | None]:
        """What the program printed, and how it ended."""
        words = ["@@"] if self.afl_arguments == ["-10000"] else self.afl_arguments
        with scratch_folder() as folder:
            path = store(folder / "input", data)
            try:
                done = subprocess.run([self.program, *(word.replace("@@", str(path)) for word in words)], cwd=folder,
                                      env=os.environ | self.tracer | sanitizer_options(options), input=data,
                                      stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=timeout,
                                      process_group=0)
            except subprocess.TimeoutExpired:
                return "", faults.TIMEOUT
        return done.stderr.decode(errors="replace"), SILENT if done.returncode < 0 else None

    def run(self, inputs: list[bytes], timeout: int, options: str = "", *flags: str) -> tuple[Failure | None, int]:
        report, ending = self.start(inputs[0], timeout, options)
        return faults.read(report) or ending, 1

    def leaks(self, inputs: list[bytes]) -> list[str]:
        return []  # distil() has run each input alone

    def distil(self, inputs: list[bytes], artifacts: Path) -> tuple[list[bytes], Reports]:
        reports: Reports = {}
        kept, reached = [], set[str]()
        with scratch_folder() as folder:
            for data, failure in zip(inputs, self.outcomes(inputs)):
                store(artifacts if failure else folder / "sound", data)
                reports[digest(data)] = failure
            if sound := [path for path in files_in(folder / "sound") if path.stat().st_size]:
                # Its exit status is that of the last input.
                done = subprocess.run([tool("afl-showmap"), "-i", "sound", "-o", "maps", "-t", f"{self.timeout}000",
                                       "--", self.program, *self.afl_arguments], cwd=folder, text=True,
                                      errors="replace", capture_output=True, process_group=0)
                if len(files_in(folder / "maps")) < len(sound):
                    raise Trouble(f"afl-showmap failed on {self.name}:\n{done.stdout[-2000:]}")
            for path in sorted(sound, key=lambda path: path.stat().st_size):
                edges = set((folder / "maps" / path.name).read_text().split())
                if not edges <= reached:
                    reached |= edges
                    kept.append(path.read_bytes())
        return kept, reports

    def replay(self, path: Path) -> bool:
        print(self.start(path.read_bytes(), self.timeout, "symbolize=1")[0], end="")
        return self.examine(path.read_bytes()) is not None
