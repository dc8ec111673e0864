#!/usr/bin/env python3
"""Writes the rule tables of SPEC.md again from the one rule table.

usage: tests/spec/rule_tables.py SPROF42
"""
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SPEC = Path(__file__).resolve().parents[2] / "SPEC.md"
MARK = "<!-- From here to the next section: written by tests/spec/rule_tables.py from codec/core/rules.def. -->\n"
CLASSES = ("malformed", "invalid", "suspicious", "non-canonical", "informative", "unsupported", "portability", "loss",
           "gate")
FAMILIES = {
    "all": "text raw101 raw102 raw103 compact ext103 gcov704 gcov1 gcov2",
    "raw": "raw101 raw102 raw103",
    "gcov": "gcov704 gcov1 gcov2",
}


def load_rules(command: Path) -> Any:
    return json.loads(subprocess.run([command, "rules", "--json"], check=True, stdout=subprocess.PIPE).stdout)["rules"]


def row(rule: Any) -> str:
    formats = " ".join(rule["formats"])
    for family, members in FAMILIES.items():
        formats = formats.replace(members, family)
    mark = {"invalid": " *repairable*", "loss": " *acceptable*"}[rule["class"]] if rule["repairable"] else ""
    cells = f"`{rule['id']}`{mark}", formats.replace(" ", ", "), rule["statement"], rule["reason"]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def updated(spec: str, rules: Any) -> str:
    before, after = spec.split(MARK)
    heading = "| Rule | Formats | Statement | Reason |\n|---|---|---|---|\n"
    tables = {name: f"\n### 14.{number} {name.capitalize()}\n\n{heading}" for number, name in enumerate(CLASSES, 1)}
    for rule in rules:
        tables[rule["class"]] += row(rule)
    return before + MARK + "".join(tables.values()) + after[after.index("\n## "):]


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    SPEC.write_text(updated(SPEC.read_text(), load_rules(Path(sys.argv[1]).resolve())))
