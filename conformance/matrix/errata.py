"""Checks that docs/errata.md accounts for exactly the failures in matrix.tsv, by way of errata.tsv."""
import csv
import re
import sys
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Dict, Iterator, List, NamedTuple, Set

import releases

NO_FAILURE = {"pass", "-", "unsupported"}
PAGE = releases.ROOT / "docs" / "errata.md"
# An erratum's id, its releases, a vector that shows it, and what goes wrong.
PAGE_ROW = re.compile(r"^\| `([a-z0-9-]+)` \| ([\d., -]+) \| `(\S+)` \| (.*) \|$", re.MULTILINE)


class Failure(NamedTuple):
    input: str
    release: str
    role: str
    outcome: str


def read_table(path: Path) -> List[Dict[str, str]]:
    lines = [line for line in path.read_text().splitlines() if line and not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


VECTORS = {row["id"]: row for row in read_table(releases.ROOT / "conformance" / "vectors" / "manifest.tsv")}
CAUSES = read_table(releases.HERE / "errata.tsv")


def expand(ranges: str) -> Set[str]:
    """From "3.8-4, 7" to its releases."""
    found: Set[str] = set()
    for part in ranges.split(", "):
        ends = [releases.RELEASES.index(end) for end in part.split("-")]
        found.update(releases.RELEASES[ends[0]:ends[-1] + 1])
    return found


def failures(matrix: Path) -> Iterator[Failure]:
    for row in read_table(matrix):
        for role in releases.ROLES:
            for release in releases.RELEASES:
                if row[f"{release} {role}"] not in NO_FAILURE:
                    yield Failure(row["id"], release, role, row[f"{release} {role}"])


def explains(row: Dict[str, str], failure: Failure) -> bool:
    vector = VECTORS.get(failure.input.removeprefix("profile/"), {})
    names = [failure.input, vector.get("rule", ""), *("+" + name for name in vector.get("features", "").split(","))]
    return (row["role"] == failure.role and failure.outcome in row["outcomes"].split(",")
            and failure.release in expand(row["releases"])
            and any(all(any(fnmatchcase(name, pattern) for name in names) for pattern in choice.split("&"))
                    for choice in row["inputs"].split()))


def problems(matrix: Path = releases.MATRIX) -> Iterator[str]:
    for name in sorted(VECTORS.keys() - {row["id"] for row in read_table(matrix)}):
        yield f"{name} is not in the matrix; run record.py"
    explained: Dict[int, List[Failure]] = defaultdict(list)
    for failure in failures(matrix):
        index = next((index for index, row in enumerate(CAUSES) if explains(row, failure)), None)
        if index is None:
            yield "no erratum explains " + " ".join(failure)
        else:
            explained[index].append(failure)
    errata: Dict[str, List[Failure]] = defaultdict(list)
    for index, row in enumerate(CAUSES):
        errata[row["erratum"]] += explained[index]
        if not explained[index]:
            yield f"a row of {row['erratum']} explains nothing: {row['inputs']}"
    yield from page_problems(errata)


def page_problems(errata: Dict[str, List[Failure]]) -> Iterator[str]:
    """Errata that the matrix cannot show follow the heading "Beyond the matrix"."""
    shown, _, beyond = PAGE.read_text().partition("## Beyond the matrix")
    for name, ranges, vector, _ in PAGE_ROW.findall(shown):
        found = errata.pop(name, [])
        affected = {failure.release for failure in found}
        if affected != expand(ranges):
            yield f"{name} affects {sorted(affected, key=float)}, not {ranges}"
        if vector not in {failure.input.removeprefix("profile/") for failure in found}:
            yield f"{vector} does not show {name}"
    for name in errata:
        yield f"{name} is not in {PAGE.name}"
    for name, _, vector, _ in PAGE_ROW.findall(beyond):
        if vector not in VECTORS:
            yield f"{name} names no vector"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or 0)
