"""The targets and their seeds, and what the scripts share."""
import argparse
import hashlib
import os
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Callable, NoReturn

from . import programs

ROOT = Path(__file__).resolve().parents[2]
FUZZ = ROOT / "fuzz"
# Where the vectors are: in the source tree, or installed beside this folder.
VECTORS = ROOT / "conformance" / "vectors" if (ROOT / "conformance").is_dir() else ROOT / "vectors"
PAIR_SEPARATOR = b"\n--8<--\n"
MAX_LENGTH = 4096
LEAN_MAX_LENGTH = 1024

HARNESSES = sorted(source.stem for source in (FUZZ / "harness").glob("*.c"))
READERS = ["compact", "ext", "gcov", "raw", "text"]
LEAN = [f"lean_{reader}" for reader in READERS]
TARGETS = HARNESSES + LEAN
OPTIONAL_TARGETS = ["llvm"]
WITH_LIBELF = ["program"]
# The families of the vectors that seed a target, where that is not the target's own name.
VECTOR_PREFIXES = {"inflated": "ext", "reference": "raw102", "detect": "", "merge": "", "llvm": ""}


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


def corpus_name(target: str) -> str:
    """A lean target shares the corpus and the regression inputs of its reader."""
    return target.removeprefix("lean_")


def max_length(target: str) -> int:
    return LEAN_MAX_LENGTH if target in LEAN else MAX_LENGTH


def takes_profiles(target: str) -> bool:
    return corpus_name(target) in [*READERS, *VECTOR_PREFIXES]


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_file())


def committed(target: str) -> list[Path]:
    return files_in(FUZZ / "corpus" / corpus_name(target)) + files_in(FUZZ / "regressions" / corpus_name(target))


def digest(data: bytes) -> str:
    """The name that libFuzzer gives to an input."""
    return hashlib.sha1(data).hexdigest()


def store(folder: Path, data: bytes) -> Path:
    """The file appears whole or not at all, and one that is there already keeps its date."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / digest(data)
    if not path.exists():
        partial = folder.parent / f".partial-{uuid.uuid4()}"  # outside the folder, which engines watch
        partial.write_bytes(data)
        partial.replace(path)
    return path


def dictionary(target: str) -> Path:
    own = FUZZ / "dictionaries" / f"{'text' if target == 'merge' else corpus_name(target)}.dict"
    return own if own.exists() else FUZZ / "dictionaries" / "binary.dict"


def vectors() -> list[dict[str, str]]:
    lines = (VECTORS / "manifest.tsv").read_text().splitlines()
    return [dict(zip(lines[1].split("\t"), line.split("\t"))) for line in lines[2:]]


def content(vector: dict[str, str]) -> bytes:
    return (VECTORS / vector["file"]).read_bytes()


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
    prefix = VECTOR_PREFIXES.get(target, corpus_name(target))
    files = [content(vector) for vector in vectors() if vector["format"].startswith(prefix) and wanted(vector)]
    if target == "merge":
        files = [first + PAIR_SEPARATOR + second for first, second in zip(files, files[1:] + files[:1])]
    return [data for data in files if len(data) <= MAX_LENGTH]
