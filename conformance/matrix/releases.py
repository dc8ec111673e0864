"""How each llvm-profdata release is found and put to the suite."""
import os
import shlex
import subprocess
from pathlib import Path
from typing import List, Optional

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
MATRIX = HERE / "matrix.tsv"
RELEASES = ["3.8", "3.9", *map(str, range(4, 23))]
# The runs that have a baseline. The generated profiles test the writer of 22 instead.
GATED = {"3.8": ["reader", "writer"], "14": ["reader"], "22": ["reader"]}
ROLES = ["reader", "writer"]

# A crashing release would spend a second on a stack trace that nobody reads.
os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"


def find(release: str) -> Optional[str]:
    """The program, installed if need be. If it cannot be had, the reason is printed."""
    done = subprocess.run([ROOT / "ci" / "llvm-release", release], stdout=subprocess.PIPE, text=True)
    return None if done.returncode else done.stdout.strip()


def merge(program: str, *options: str) -> str:
    return shlex.join([program, "merge", "-sample", *options]) + " {in} -o {out}"


def baseline(release: str, role: str) -> Path:
    return HERE.parent / "baselines" / f"llvm-{release}-{role}.txt"


def conform_options(release: str, role: str, program: str) -> List[str]:
    """A reader gets every vector of its formats and writes text. A writer turns text into its
    newest binary format, and gets only the features that it has."""
    number = float(release)
    options = ["--name", f"{release} {role}"]
    if role == "reader":
        formats = ["text", "gcov704", "raw102" if release == "3.8" else "raw103"]
        formats += ["compact"] * (7 <= number <= 16) + ["ext103"] * (number >= 10)
        return options + ["--formats", ",".join(formats), "--reader", merge(program, "-text")]
    since = {"probes": 12, "contexts": 13, "attributes": 13, "preinlined": 14, "vtables": 22}
    features = [feature for feature, first in since.items() if number >= first]
    flags = ["-extbinary" if number >= 10 else "-binary"] + ["-extbinary-write-vtable-type-prof"] * (number >= 22)
    return options + ["--features", ",".join(features) or "none", "--writer", merge(program, *flags)]
