#!/usr/bin/env python3
"""Writes conformance/vectors from the recipes."""
import argparse
import importlib
import subprocess
import sys
import tempfile
from pathlib import Path

from expectations import expectation
from vector import ROOT, VECTORS, Vector, expected_file

SUITE = 4
FOLDER = ROOT / "conformance" / "vectors"
COLUMNS = "id format class rule place file expected features since origin"


def all_vectors() -> dict[str, Vector]:
    for recipes in sorted(Path(__file__).parent.glob("*_cases.py")):
        importlib.import_module(recipes.stem)
    importlib.import_module("version_104")  # it chooses among all the others
    return dict(sorted(VECTORS.items()))


def all_files() -> dict[str, bytes]:
    """What the recipes put in the folder, by relative path."""
    files = {}
    rows = [f"# sprof42 suite {SUITE}", COLUMNS.replace(" ", "\t")]
    for vector in all_vectors().values():
        files[vector.file] = vector.data
        files[vector.id + ".json"] = expectation(vector)
        if vector.listing:
            files[vector.id + ".lst"] = vector.listing.encode()
        expected = "-"
        if vector.means:
            expected, content = expected_file(vector.means)
            files[expected] = content
        rows.append("\t".join([vector.id, vector.format, vector.verdict, vector.rule, vector.place, vector.file,
                               expected, ",".join(sorted(vector.features)) or "-", str(vector.since), vector.origin]))
    return files | {"manifest.tsv": "\n".join([*rows, ""]).encode()}


def files_on_disk() -> dict[str, bytes]:
    """Without the table of discriminators, which has no recipe."""
    return {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in FOLDER.rglob("*")
            if path.is_file() and path.name != "discriminators.tsv"}


def write() -> None:
    wanted, present = all_files(), files_on_disk()
    for name, content in wanted.items():
        if present.get(name) != content:
            (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
            (FOLDER / name).write_bytes(content)
    for name in present.keys() - wanted.keys():
        (FOLDER / name).unlink()
    print(f"{len(VECTORS)} vectors in {len(wanted)} files")


def confirm_origins() -> bool:
    """Has each release that is named as an origin write its vectors again."""
    confirmed = True
    for vector in (vector for vector in all_vectors().values() if vector.command):
        major, minor, _ = vector.origin.removeprefix("llvm-").split(".")
        release = f"3.{minor}" if major == "3" else major
        program = subprocess.check_output([ROOT / "ci" / "llvm-release", release], text=True).strip()
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in"), Path(folder, "out")
            source.write_text(vector.command[0])
            subprocess.run([program, "merge", "-sample", *vector.command[1:], source, "-o", output],
                           check=True, timeout=30)
            same = output.read_bytes() == vector.data
        print(f"{vector.id}: {vector.origin} writes {'the same' if same else 'OTHER'} bytes")
        confirmed &= same
    return confirmed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--origins", action="store_true", help="write nothing; " + str(confirm_origins.__doc__))
    if parser.parse_args().origins:
        sys.exit(0 if confirm_origins() else 1)
    write()
