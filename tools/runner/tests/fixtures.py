"""A suite small enough for the tests to state every outcome, and ways to run the runner on it."""
import json
import shlex
from pathlib import Path
from typing import Any, Dict

import support

EXAMPLE = b"main:100:1\n 1: 10\n 2.1: 20 bar:15 baz:5\n 3: foo:70\n  1: 70\nbar:15:15\n 0: 15\n"
MINIMAL = b"f:1:1\n 1: 1\n"
CONTEXT = b"[a:1 @ b]:2:2\n 1: 2\n"
# Version 102: the name f, then head 1, name 0, total 1, one record `1: 1` and no inlinees.
RAW_MINIMAL = bytes.fromhex("ffe5d0b1f4c994a853 66 01 6600 01 00 01 01 01000100 00")

# id: class, rule, content, meaning, features
VECTORS = {
    "text/minimal": ("valid", "-", MINIMAL, MINIMAL, "-"),
    "text/example": ("valid", "-", EXAMPLE, EXAMPLE, "-"),
    "text/context": ("valid", "CONTEXT-SYNTAX", CONTEXT, CONTEXT, "contexts"),
    "text/twice": ("invalid", "DUP-FUNCTION", MINIMAL * 2, b"f:2:2\n 1: 2\n", "-"),
    "text/broken": ("malformed", "TEXT-SYNTAX", b"f:1:1\n 1: x\n", None, "-"),
    "raw102/minimal": ("valid", "-", RAW_MINIMAL, MINIMAL, "-"),
    "raw102/cut": ("malformed", "FILE-TRUNCATED", RAW_MINIMAL[:-1], None, "-"),
    "unknown/version": ("unsupported", "FILE-VERSION", RAW_MINIMAL[:9] + b"\x70", None, "-"),
}


class RunnerCase(support.Case):
    """Has the small suite in a folder whose name a shell would mangle."""

    def setUp(self) -> None:
        super().setUp()
        self.suite = self.tmp / "it's a $uite"
        self.suite.mkdir()
        self.write_suite()

    def write_suite(self, newer: str = "") -> None:
        """With `newer`, the suite has version 2, which added that vector."""
        rows = [f"# sprof42 suite {2 if newer else 1}",
                "id\tformat\tclass\trule\tplace\tfile\texpected\tfeatures\tsince\torigin"]
        for name, (kind, rule, content, meaning, features) in VECTORS.items():
            file = name.replace("/", "-")
            (self.suite / file).write_bytes(content)
            expected = "-"
            if meaning:
                expected = "means-" + meaning[:12].hex()
                (self.suite / expected).write_bytes(meaning)
            since = "2" if name == newer else "1"
            rows.append("\t".join([name, name.split("/")[0], kind, rule, "-", file, expected, features, since, "spec"]))
        (self.suite / "manifest.tsv").write_text("\n".join(rows) + "\n")

    def mock(self, kind: str) -> str:
        return command(Path(__file__).resolve().with_name("mock"), kind, "{in}", "{out}", self.tmp)

    def runner(self, status: int, *words: support.Word) -> str:
        """Runs a subcommand on the small suite, checks its exit status and returns all it printed."""
        done = support.sprof42(words[0], "--suite", self.suite, "--max-memory", "none", "--timeout", 60, *words[1:])
        text = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, text)
        return text

    def report(self, status: int, *words: support.Word) -> Any:
        return json.loads(self.runner(status, *words, "--report", "json"))

    def outcomes(self, status: int, *words: support.Word) -> Dict[str, str]:
        """The outcome of every input that did not pass."""
        return {row["id"]: row["outcome"] for row in self.report(status, *words)["results"] if row["outcome"] != "pass"}


def command(*words: support.Word) -> str:
    return shlex.join(map(str, words))


def converter(*options: str) -> str:
    return command(support.SPROF42, "convert", "{in}", "--output={out}", *options)
