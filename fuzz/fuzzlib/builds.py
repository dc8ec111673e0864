"""Our own targets, which are built from the source tree."""
import functools
import hashlib
import os
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from . import project
from .harness import SANITIZERS, Code, Harness
from .project import FUZZ, LEAN, ROOT, TARGETS, Kit, contents, corpus_name, output_of

LLVM_CONFIG = "llvm-config-22"
ENGINE = "-DSPROF42_FUZZ_ENGINE=-fsanitize=fuzzer"
COVERAGE_FLAGS = "-fprofile-instr-generate -fcoverage-mapping"
CODE_UNDER_TEST = ["codec", "program", "tools", "fuzz"]
CLANG = {"CC": "clang", "CXX": "clang++"}
AFL_BUILD = {"AFL_QUIET": "1", "AFL_LLVM_CMPLOG": "1", "AFL_DONT_OPTIMIZE": "1"}


def configuration(kind: str, sanitizer: str) -> tuple[list[str], dict[str, str]]:
    """What CMake is told, and the environment. No build defines NDEBUG."""
    if kind == "plain":
        return ["-DCMAKE_C_FLAGS=-O1"], {}
    if kind == "llvm-cov":
        return [f"-DCMAKE_C_FLAGS={COVERAGE_FLAGS}", f"-DCMAKE_CXX_FLAGS={COVERAGE_FLAGS}"], CLANG
    if kind == "afl":
        return [ENGINE, "-DCMAKE_C_FLAGS=-O1"], {"CC": "afl-clang-fast", "CXX": "afl-clang-fast++"} | AFL_BUILD
    checks = f"-fsanitize={sanitizer} -fno-sanitize-recover=all"
    # Tracing comparisons and growing arrays one element at a time would halve a lean target's speed.
    tuning = "-fno-sanitize-coverage=trace-cmp,stack-depth" if kind == "lean" else "-DSPROF42_TIGHT_ARRAYS"
    return ([ENGINE, f"-DCMAKE_C_FLAGS=-O1 -gline-tables-only {checks} -fsanitize=fuzzer-no-link {tuning}",
             f"-DCMAKE_CXX_FLAGS={checks}"], CLANG)


def kind_of(engine: str, target: str) -> str:
    return "lean" if engine == "libfuzzer" and target in LEAN else engine


def revision_of(folder: Path) -> str:
    try:
        return subprocess.run(["git", "describe", "--always", "--dirty"], cwd=folder, capture_output=True,
                              text=True).stdout.strip() or "unknown"
    except FileNotFoundError:
        return "unknown"


def all_seeds(target: str) -> list[bytes]:
    return project.seeds(target) + list(contents(FUZZ / "corpus" / corpus_name(target)).values())


@dataclass
class Builder:
    work: Path
    jobs: int
    llvm_config: str = LLVM_CONFIG

    def build(self, kind: str, targets: list[str], sanitizer: str = SANITIZERS[0]) -> Path:
        """Brings those CMake targets up to date, and returns the build folder."""
        folder = self.work / (f"{kind}-{sanitizer}" if kind != "afl" and sanitizer != SANITIZERS[0] else kind)
        options, environment = configuration(kind, sanitizer)
        llvm = f"-DSPROF42_LLVM_CONFIG={self.llvm_config if 'fuzz_llvm' in targets else ''}"
        for words in [["-S", str(ROOT), "-B", str(folder), "-DCMAKE_BUILD_TYPE=None", llvm, *options],
                      ["--build", str(folder), "--parallel", str(self.jobs), "--target", *targets]]:
            output_of("cmake", *words, env=os.environ | environment,
                      advice=f" on the {kind} build (`ci/install build fuzz` installs what it needs)")
        return folder

    def programs(self, engine: str, targets: list[str], sanitizer: str = SANITIZERS[0]) -> dict[str, Path]:
        built: dict[str, Path] = {}
        for kind in dict.fromkeys(kind_of(engine, target) for target in targets):
            names = {f"fuzz_{target}": target for target in targets if kind_of(engine, target) == kind}
            # Make builds named targets one after the other, and the parts of `fuzzers` side by side.
            most = len(names) > len(TARGETS) // 2
            folder = self.build(kind, ["fuzzers", *{"fuzz_llvm"}.intersection(names)] if most else [*names], sanitizer)
            built |= {target: folder / "fuzz" / name for name, target in names.items()}
        return built

    def harnesses(self, targets: list[str], engines: list[str], sanitizer: str) -> list[Harness]:
        built = {engine: self.programs(engine, targets, sanitizer) for engine in dict.fromkeys(["libfuzzer", *engines])}
        return [Harness(name, sanitizer, self.code(name), {engine: built[engine][name] for engine in built},
                        project.dictionary(name), functools.partial(all_seeds, name), project.takes_profiles(name),
                        project.LEAN_MAX_LENGTH if name in LEAN else project.MAX_LENGTH,
                        libfuzzer_flags=("-entropic=0",))  # with so many edges, its bookkeeping takes 40% of the time
                for name in targets]

    def for_coverage(self, targets: list[str]) -> dict[str, list[str]]:
        """For each target a program that runs the files it is given, and then the sources that count."""
        folders = [str(ROOT / folder) for folder in CODE_UNDER_TEST if folder != "fuzz"]
        return {name: [str(program), *folders] for name, program in self.programs("llvm-cov", targets).items()}

    def code(self, target: str) -> Code:
        return own_code()

    def kit(self) -> Kit:
        if project.INSTALLED:
            commands, libraries = (FUZZ / line for line in (FUZZ / "installed.txt").read_text().splitlines())
            return Kit(lambda: (commands / "sprof42").resolve(), libraries.resolve)
        lock = threading.Lock()
        build = functools.cache(lambda *targets: self.build("plain", [*targets]))

        def built(part: str, *targets: str) -> Path:
            with lock:
                return build(*targets) / part

        return Kit(lambda: built("bin/sprof42", "sprof42"),
                   lambda: built("fuzz", "sprof42_mutator_afl", "sprof42_mutator_preload"))


@functools.cache
def own_code() -> Code:
    sources = hashlib.sha1()
    for path in sorted(path for folder in CODE_UNDER_TEST for path in (ROOT / folder).rglob("*.*")):
        if path.suffix in [".c", ".h", ".cpp", ".def"] and "tests" not in path.relative_to(ROOT).parts:
            sources.update(hashlib.sha1(path.read_bytes()).digest())
    return Code(sources.hexdigest()[:12], revision_of(ROOT))
