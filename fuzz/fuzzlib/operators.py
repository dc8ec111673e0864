"""The places in a C file where one operator can be changed for another."""
import re
from dataclasses import dataclass
from pathlib import Path

FOLDERS = ["codec", "program", "tools"]
REPLACEMENTS = {
    "<": ["<="], "<=": ["<"], ">": [">="], ">=": [">"], "==": ["!="], "!=": ["=="], "&&": ["||"], "||": ["&&"],
    "+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"], "%": ["/"], "<<": [">>"], ">>": ["<<"], "&": ["|"], "|": ["&"],
    "+=": ["-=", "="], "-=": ["+="], "|=": ["&=", "="], "&=": ["|="], "++": ["--"], "--": ["++"], "!": [""],
}
# clang-format puts white space on both sides of a binary operator, and of no pointer's star.
TOKEN = re.compile(r"""(?P<skipped> /\*.*?\*/ | //[^\n]* | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
                                  | ^[ \t]*\#(?:\\\n|[^\n])* | \b(?:_Static_)?assert\(.*?\);)
                     | (?<=\s) (?:<<|>>|&&|\|\||[-+|&<>=!]=|[-+*/%&|<>]) (?=\s)
                     | \+\+ | -- | !(?!=)""", re.VERBOSE | re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Change:
    file: str
    line: int
    column: int
    old: str
    new: str

    @property
    def name(self) -> str:
        return f"{self.file}:{self.line}:{self.column}:{self.old}:{self.new}"

    def apply(self, text: str) -> str:
        lines = text.split("\n")
        line, at = lines[self.line - 1], self.column - 1
        lines[self.line - 1] = line[:at] + self.new + line[at + len(self.old):]
        return "\n".join(lines)


def changes_in(file: str, text: str) -> list[Change]:
    """Comments, strings, assertions and preprocessor lines are left alone."""
    changes = []
    for token in TOKEN.finditer(text):
        if not token["skipped"]:
            line, column = text.count("\n", 0, token.start()) + 1, token.start() - text.rfind("\n", 0, token.start())
            changes += [Change(file, line, column, token[0], new) for new in REPLACEMENTS[token[0]]]
    return changes


def all_changes(root: Path, folders: list[str]) -> list[Change]:
    files = sorted(path.relative_to(root) for folder in folders for path in (root / folder).rglob("*.[ch]"))
    return [change for file in files if "tests" not in file.parts
            for change in changes_in(str(file), (root / file).read_text())]
