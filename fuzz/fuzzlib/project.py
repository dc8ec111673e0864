"""The targets, their seeds and their builds."""
import argparse
import hashlib
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, NoReturn

from . import programs

ROOT = Path(__file__).resolve().parents[2]
FUZZ = ROOT / "fuzz"
TARGETS = sorted(source.stem for source in (FUZZ / "harness").glob("*.c"))
PAIR_SEPARATOR = b"\n--8<--\n"
MAX_LENGTH = 4096

SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
FUZZER = "-DSPROF42_FUZZ_ENGINE=-fsanitize=fuzzer"
# For each build: what CMake is told, and the environment. No build type defines NDEBUG.
BUILDS: dict[str, tuple[list[str], dict[str, str]]] = {
    "libfuzzer": ([FUZZER, f"-DCMAKE_C_FLAGS=-O1 -gline-tables-only {SANITIZERS} -fsanitize=fuzzer-no-link "
                   "-DSPROF42_TIGHT_ARRAYS",
                   f"-DCMAKE_CXX_FLAGS={SANITIZERS}"], {"CC": "clang", "CXX": "clang++"}),
    "afl": ([FUZZER, "-DCMAKE_C_FLAGS=-O1"],
            {"CC": "afl-clang-fast", "CXX": "afl-clang-fast++", "AFL_LLVM_CMPLOG": "1", "AFL_QUIET": "1",
             "AFL_DONT_OPTIMIZE": "1"}),
    "plain": (["-DCMAKE_C_FLAGS=-O1"], {}),
    "coverage": (["-DCMAKE_C_FLAGS=-O0 --coverage"], {"CC": "gcc"}),
}


class Trouble(Exception):
    """The work could not be done. It says nothing about the code under test."""


def main(body: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(body())
    except (Trouble, OSError) as trouble:
        print(f"{Path(sys.argv[0]).name}: {trouble}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def some_of(choices: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
        return list(dict.fromkeys(text.split(",")))
    return parse


def parser_with_work(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=lambda text: Path(text).resolve(), default=ROOT / "build" / "campaign",
                        metavar="DIR", help="builds and scratch files (build/campaign)")
    parser.add_argument("--jobs", type=positive, default=os.cpu_count(), metavar="N",
                        help="processes at once (one per core)")
    return parser


@dataclass
class Builder:
    work: Path
    jobs: int
    source: Path = ROOT
    options: tuple[str, ...] = ()

    def build(self, kind: str, targets: Iterable[str]) -> Path:
        """Brings those CMake targets up to date, and returns the build folder."""
        folder = self.work / kind
        options, environment = BUILDS[kind]
        commands = [["cmake", "--build", str(folder), "--parallel", str(self.jobs), "--target", *targets]]
        if not (folder / "cmake_install.cmake").exists():
            commands.insert(0, ["cmake", "-S", str(self.source), "-B", str(folder), "-DCMAKE_BUILD_TYPE=None",
                                *self.options, *options])
        for command in commands:
            done = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, text=True, errors="replace")
            if done.returncode:
                raise Trouble(f"the {kind} build failed (`ci/install build fuzz` installs what it needs):\n"
                              f"{done.stdout[-4000:]}")
        return folder

    def harness(self, engine: str, target: str) -> Path:
        return self.work / engine / "fuzz" / f"fuzz_{target}"

    @property
    def mutator(self) -> Path:
        return self.work / "plain" / "fuzz" / "libsprof42-mutator-afl.so"

    def prepare(self, engines: list[str], targets: list[str]) -> None:
        """The libFuzzer build is always made: it has the sanitizers, and so it judges every finding."""
        self.build("plain", ["sprof42_mutator_afl"])
        for engine in dict.fromkeys(["libfuzzer", *engines]):
            self.build(engine, ["fuzzers"] if targets == TARGETS else [f"fuzz_{target}" for target in targets])


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_file())


def committed(target: str) -> list[Path]:
    return files_in(FUZZ / "corpus" / target) + files_in(FUZZ / "regressions" / target)


def store(folder: Path, data: bytes) -> Path:
    """Names the file as libFuzzer would."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / hashlib.sha1(data).hexdigest()
    path.write_bytes(data)
    return path


def dictionary(target: str) -> Path:
    name = {"text": "text", "merge": "text", "parsers": "parsers", "program": "program"}.get(target, "binary")
    return FUZZ / "dictionaries" / f"{name}.dict"


def vectors() -> list[dict[str, str]]:
    lines = (ROOT / "conformance" / "vectors" / "manifest.tsv").read_text().splitlines()
    return [dict(zip(lines[1].split("\t"), line.split("\t"))) for line in lines[2:]]


def content(vector: dict[str, str]) -> bytes:
    return (ROOT / "conformance" / "vectors" / vector["file"]).read_bytes()


def seeds(target: str, wanted: Callable[[dict[str, str]], bool] = lambda vector: True) -> list[bytes]:
    """The conformance vectors that suit a target, or its own seeds."""
    if target == "program":
        try:
            return [program + PAIR_SEPARATOR + profile for program, profile in programs.pairs()]
        except subprocess.CalledProcessError as error:
            raise Trouble(f"the seeds of {target} could not be compiled:\n{error.stderr}") from error
    if target == "discriminators":
        return [bytes(32)]
    if target == "parsers":
        tables = sorted((ROOT / "conformance").glob("*/*.tsv"))
        return [b"".join(table.read_bytes().splitlines(keepends=True)[:6]) for table in tables]
    prefix = {"inflated": "ext", "reference": "raw102", "detect": "", "merge": ""}.get(target, target)
    files = [content(vector) for vector in vectors() if vector["format"].startswith(prefix) and wanted(vector)]
    if target == "merge":
        files = [first + PAIR_SEPARATOR + second for first, second in zip(files, files[1:] + files[:1])]
    return [data for data in files if len(data) <= MAX_LENGTH]
