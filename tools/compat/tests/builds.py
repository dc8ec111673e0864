"""Runs `compat` on two builds of converter.c, with the real suite."""
import json
import shlex
from typing import Any, List

import support

CONVERTER = support.BUILD / "test-bin" / "converter"


def build(changes: str, output: str = "binary") -> str:
    return shlex.join([str(CONVERTER), changes, output, "{in}", "{out}"])


def sides(old: str, new: str, decoders: bool = True) -> List[str]:
    words = ["--old", build(old), "--new", build(new)]
    return words + ["--old-decode", build(old, "text"), "--new-decode", build(new, "text")] if decoders else words


class BuildsCase(support.Case):
    inputs = "generated/1,generated/2"

    def compat(self, status: int, *words: support.Word) -> str:
        """Checks the exit status, and returns all that was printed."""
        done = support.sprof42("compat", "--max-memory", "none", "--timeout", 60, "--features", "none",
                               "--only", self.inputs, *words)
        text = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, text)
        return text

    def report(self, status: int, *words: support.Word) -> Any:
        return json.loads(self.compat(status, *words, "--report", "json"))
