#!/usr/bin/env python3
"""Writes matrix.notes.json: what each column of matrix.tsv ran, and the erratum behind each failure.

The HTML matrix and the export to lit read that file. Run this after any change to the matrix or the errata.
"""
import json
import re
import shlex
from collections import defaultdict
from typing import Any, Dict, List, Tuple

import errata
import releases

NOTES = releases.HERE / "matrix.notes.json"
# Faults that a release writes back unchanged, so that the matrix passes them. The tests for lit compare the very text.
WRITTEN_BACK = {"text/bom": "bom-in-name", "text/bom-before-second-function": "bom-in-name",
                "ext103/context-and-plain-name": "mixed-contexts-kept"}
WRITTEN_BACK_BY = releases.RELEASES[releases.RELEASES.index("22"):]


def runs(matrix: List[Dict[str, str]]) -> Dict[str, Any]:
    suite = max(int(errata.VECTORS.get(row["id"], {}).get("since", 1)) for row in matrix)
    simplest = [row for row in matrix if re.fullmatch(r"\w+/minimal", row["id"])]
    described = {}
    for role in releases.ROLES:
        for release in releases.RELEASES:
            name = f"{release} {role}"
            options = releases.conform_options(release, role, "llvm-profdata")
            del options[options.index("--name"):options.index("--name") + 2]
            described[name] = {"subject": "llvm-profdata", "release": release, "mode": role, "suite": suite,
                               "command": shlex.join(["sprof42", "conform", *options]),
                               "formats": [row["id"].split("/")[0] for row in simplest if row[name] != "-"]}
    return described


def descriptions() -> Dict[str, Any]:
    rows = errata.PAGE_ROW.findall(errata.PAGE.read_text())
    return {name: {"releases": ranges, "text": text.replace("`", "")} for name, ranges, _, text in sorted(rows)}


def failures() -> Dict[str, Any]:
    found: Dict[str, Dict[Tuple[str, str, str], List[str]]] = defaultdict(lambda: defaultdict(list))
    for failure in errata.failures(releases.MATRIX):
        erratum = next((row["erratum"] for row in errata.CAUSES if errata.explains(row, failure)), "")
        found[failure.input][failure.role, failure.outcome, erratum].append(failure.release)
    for name, erratum in WRITTEN_BACK.items():
        found[name]["reader", "written-back", erratum] = WRITTEN_BACK_BY
    return {name: [{"mode": role, "outcome": outcome, "erratum": erratum, "releases": affected}
                   for (role, outcome, erratum), affected in kinds.items()] for name, kinds in found.items()}


def unpredictable() -> Dict[str, Any]:
    """The vectors that release 22 sometimes passes, with the reason that its baseline gives."""
    baseline = releases.baseline("22", "reader").read_text()
    entries = re.findall(r"^([^#\s]+) (\S+,\S+) *#? *(.*)$", baseline, re.MULTILINE)
    return {name: reason for name, outcomes, reason in entries if "pass" in outcomes.split(",")}


def content() -> str:
    """JSON with a line for each run, erratum and input."""
    parts = {"runs": runs(errata.read_table(releases.MATRIX)), "errata": descriptions(),
             "unpredictable": unpredictable(), "failures": failures()}
    blocks = [f'"{part}": {{' + ",".join(f"\n {json.dumps(key)}: {json.dumps(value)}" for key, value in members.items())
              + "\n}" for part, members in parts.items()]
    return '{"schema": 1,\n' + ",\n".join(blocks) + "}\n"


if __name__ == "__main__":
    NOTES.write_text(content())
