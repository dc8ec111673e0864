"""The targets and their seeds, and what the scripts share."""
import argparse
import contextlib
import hashlib
import os
import shutil
import subprocess
import sys
import traceback
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, NoReturn

ROOT = Path(__file__).resolve().parents[2]
FUZZ = ROOT / "fuzz"
INSTALLED = (FUZZ / "installed.txt").exists()
VECTORS = ROOT / "vectors" if INSTALLED else ROOT / "conformance" / "vectors"
WORK = ROOT / "build" / "campaign"
PAIR_SEPARATOR = b"\n--8<--\n"
MAX_LENGTH = 4096
LEAN_MAX_LENGTH = 1024

HARNESSES = sorted(source.stem for source in (FUZZ / "harness").glob("*.c"))
READERS = ["compact", "ext", "gcov", "raw", "text"]
LEAN = [f"lean_{reader}" for reader in READERS]
TARGETS = HARNESSES + LEAN
OPTIONAL_TARGETS = ["llvm"]
WITH_LIBELF = ["program"] + [path.stem for path in (FUZZ / "harness").glob("*.cmake")
                             if "Not for MemorySanitizer" in path.read_text()]
# The families of the vectors that seed a target, where that is not the target's own name.
VECTOR_PREFIXES = {"inflated": "ext", "reference": "raw102", "detect": "", "merge": "", "llvm": ""}


class Trouble(Exception):
    """The work could not be done. It says nothing about the code under test."""


@dataclass
class Kit:
    """Where the command and the mutator are. In the source tree they are built when first asked for."""
    command: Callable[[], Path]
    libraries: Callable[[], Path]

    def library(self, engine: str) -> Path:
        return self.libraries() / f"libsprof42-mutator-{engine}.so"


def main(body: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(body())
    except (Trouble, OSError) as trouble:
        print(f"{Path(sys.argv[0]).name}: {trouble}", file=sys.stderr)
        sys.exit(2)
    except Exception:  # Python's own exit status, 1, would say that something was found
        traceback.print_exc()
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def output_of(*command: str | Path, advice: str = "", **options: Any) -> str:
    """Runs a program that must succeed. It is in a group of its own, so that Ctrl-C lets it finish."""
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", process_group=0, **options)
    if done.returncode:
        raise Trouble(f"{Path(command[0]).name} failed{advice}:\n{(done.stdout + done.stderr)[-4000:]}")
    return str(done.stdout)


def tool(name: str) -> str:
    """A program of LLVM or AFL++. Those beside clang come first, since they are of its release."""
    clang = Path(shutil.which("clang") or "/usr/bin/clang").resolve()
    if path := shutil.which(name, path=f"{clang.parent}:{os.environ.get('PATH', '')}"):
        return path
    raise Trouble(f"{name} is not installed; Debian's packages are clang, libclang-rt-dev, llvm and afl++")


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


def parser_with_work(description: str | None, work: Path | None = WORK) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=lambda text: Path(text).resolve(), default=work,
                        metavar="DIR", help="where the builds and the corpus go")
    parser.add_argument("--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N",
                        help="processes at once (one per core)")
    return parser


def corpus_name(target: str) -> str:
    """A lean target shares the corpus and the regression inputs of its reader."""
    return target.removeprefix("lean_") if target in LEAN else target


def takes_profiles(target: str) -> bool:
    return corpus_name(target) in [*READERS, *VECTOR_PREFIXES]


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.is_file())


def contents(folder: Path) -> dict[Path, bytes]:
    found = {}
    for path in files_in(folder):
        with contextlib.suppress(FileNotFoundError):  # another run has pruned or replaced it
            found[path] = path.read_bytes()
    return found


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
    """The conformance vectors that suit a target, or for `parsers` the first lines of the suite's tables."""
    if target == "parsers":
        tables = sorted((ROOT / "conformance").glob("*/*.tsv"))
        return [b"".join(table.read_bytes().splitlines(keepends=True)[:6]) for table in tables]
    prefix = VECTOR_PREFIXES.get(target, corpus_name(target))
    files = [content(vector) for vector in vectors() if vector["format"].startswith(prefix) and wanted(vector)]
    if target == "merge":
        files = [first + PAIR_SEPARATOR + second for first, second in zip(files, files[1:] + files[:1])]
    return [data for data in files if len(data) <= MAX_LENGTH]
