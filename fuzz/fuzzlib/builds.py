"""The builds of the harnesses, and which code they were made from."""
import functools
import hashlib
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from .project import LEAN, ROOT, TARGETS, Trouble

SANITIZERS = ["address,undefined", "address", "undefined", "memory"]
LLVM_CONFIG = "llvm-config-22"
ENGINE = "-DSPROF42_FUZZ_ENGINE=-fsanitize=fuzzer"
CODE_UNDER_TEST = ["codec", "tools", "conformance/runner", "fuzz"]


def configuration(kind: str, sanitizer: str) -> tuple[list[str], dict[str, str]]:
    """What CMake is told, and the environment. No build defines NDEBUG."""
    if kind == "plain":
        return ["-DCMAKE_C_FLAGS=-O1"], {}
    if kind == "coverage":
        return ["-DCMAKE_C_FLAGS=-O0 --coverage", "-DCMAKE_CXX_FLAGS=--coverage"], {"CC": "gcc", "CXX": "g++"}
    if kind == "afl":
        return [ENGINE, "-DCMAKE_C_FLAGS=-O1"], {"CC": "afl-clang-fast", "CXX": "afl-clang-fast++", "AFL_QUIET": "1",
                                                 "AFL_LLVM_CMPLOG": "1", "AFL_DONT_OPTIMIZE": "1"}
    checks = f"-fsanitize={sanitizer} -fno-sanitize-recover=all"
    # Tracing comparisons and growing arrays one element at a time would halve a lean target's speed.
    tuning = "-fno-sanitize-coverage=trace-cmp,stack-depth" if kind == "lean" else "-DSPROF42_TIGHT_ARRAYS"
    return ([ENGINE, f"-DCMAKE_C_FLAGS=-O1 -gline-tables-only {checks} -fsanitize=fuzzer-no-link {tuning}",
             f"-DCMAKE_CXX_FLAGS={checks}"], {"CC": "clang", "CXX": "clang++"})


def kind_of(engine: str, target: str) -> str:
    return "lean" if engine == "libfuzzer" and target in LEAN else engine


@dataclass(frozen=True)
class Code:
    digest: str  # of the sources; a commit that changes only the manual leaves it alone
    revision: str = field(compare=False)


@dataclass
class Builder:
    work: Path
    jobs: int
    source: Path = ROOT
    options: tuple[str, ...] = ()
    sanitizer: str = SANITIZERS[0]
    llvm_config: str = LLVM_CONFIG

    def folder(self, kind: str) -> Path:
        other_sanitizer = kind in ["libfuzzer", "lean"] and self.sanitizer != SANITIZERS[0]
        return self.work / (f"{kind}-{self.sanitizer}" if other_sanitizer else kind)

    def build(self, kind: str, targets: list[str]) -> Path:
        """Brings those CMake targets up to date, and returns the build folder."""
        folder = self.folder(kind)
        options, environment = configuration(kind, self.sanitizer)
        llvm = f"-DSPROF42_LLVM_CONFIG={self.llvm_config if 'fuzz_llvm' in targets else ''}"
        for command in [["cmake", "-S", str(self.source), "-B", str(folder), "-DCMAKE_BUILD_TYPE=None", llvm,
                         *self.options, *options],
                        ["cmake", "--build", str(folder), "--parallel", str(self.jobs), "--target", *targets]]:
            done = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, text=True, errors="replace")
            if done.returncode:
                raise Trouble(f"the {kind} build failed (`ci/install build fuzz` installs what it needs):\n"
                              f"{done.stdout[-4000:]}")
        return folder

    def build_harnesses(self, engine: str, targets: list[str]) -> None:
        for kind in dict.fromkeys(kind_of(engine, target) for target in targets):
            names = [f"fuzz_{target}" for target in targets if kind_of(engine, target) == kind]
            # Make builds named targets one after the other, and the parts of `fuzzers` side by side.
            most = len(names) > len(TARGETS) // 2
            self.build(kind, ["fuzzers", *{"fuzz_llvm"}.intersection(names)] if most else names)

    def prepare(self, engines: list[str], targets: list[str]) -> None:
        """The libFuzzer build is always made: it has the sanitizers, and so it judges every finding."""
        self.build("plain", ["sprof42_mutator_afl"])
        for engine in dict.fromkeys(["libfuzzer", *engines]):
            self.build_harnesses(engine, targets)

    def harness(self, engine: str, target: str) -> Path:
        return self.folder(kind_of(engine, target)) / "fuzz" / f"fuzz_{target}"

    @property
    def mutator(self) -> Path:
        return self.folder("plain") / "fuzz" / "libsprof42-mutator-afl.so"

    @functools.cached_property
    def code(self) -> Code:
        sources = hashlib.sha1()
        for path in sorted(path for folder in CODE_UNDER_TEST for path in (self.source / folder).rglob("*.*")):
            if path.suffix in [".c", ".h", ".cpp", ".def"] and "tests" not in path.relative_to(self.source).parts:
                sources.update(hashlib.sha1(path.read_bytes()).digest())
        try:
            revision = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=self.source,
                                      capture_output=True, text=True).stdout.strip()
        except FileNotFoundError:
            revision = ""
        return Code(sources.hexdigest()[:12], revision or "unknown")
