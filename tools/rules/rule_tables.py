#!/usr/bin/env python3
"""Writes the rule tables of SPEC.md again from the one rule table.

usage: tools/rules/rule_tables.py SPROF42
"""
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SPEC = Path(__file__).resolve().parents[2] / "SPEC.md"
MARK = "<!-- From here to the next section: written by tools/rules/rule_tables.py from codec/core/rules.def. -->\n"
CLASSES = ("malformed", "invalid", "suspicious", "non-canonical", "informative", "unsupported", "portability", "loss",
           "gate")


def load_rules(command: Path) -> Any:
    return json.loads(subprocess.run([command, "rules", "--json"], check=True, stdout=subprocess.PIPE).stdout)["rules"]


def family_of(name: str) -> str:
    return name.rstrip("0123456789")


def abbreviate(formats: list[str], known: set[str]) -> list[str]:
    """The word "all" stands for every format, and a name without its number for every version of that format."""
    if known <= set(formats):
        return ["all"]
    partial = {family_of(name) for name in known - set(formats)}
    return list(dict.fromkeys(name if family_of(name) in partial else family_of(name) for name in formats))


def row(rule: Any, known: set[str]) -> str:
    mark = {"invalid": " *repairable*", "loss": " *acceptable*"}[rule["class"]] if rule["repairable"] else ""
    cells = f"`{rule['id']}`{mark}", ", ".join(abbreviate(rule["formats"], known)), rule["statement"], rule["reason"]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def updated(spec: str, rules: Any) -> str:
    before, after = spec.split(MARK)
    heading = "| Rule | Formats | Statement | Reason |\n|---|---|---|---|\n"
    tables = {name: f"\n### 14.{number} {name.capitalize()}\n\n{heading}" for number, name in enumerate(CLASSES, 1)}
    known = {name for rule in rules for name in rule["formats"]} - {"unknown"}
    for rule in rules:
        tables[rule["class"]] += row(rule, known)
    return before + MARK + "".join(tables.values()) + after[after.index("\n## "):]


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    SPEC.write_text(updated(SPEC.read_text(), load_rules(Path(sys.argv[1]).resolve())))
