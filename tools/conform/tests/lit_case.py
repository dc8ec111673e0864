"""Exports vectors for lit, and runs the real lit on them."""
import json
import shutil
import subprocess
import unittest
from typing import Dict

import support


class LitCase(support.Case):
    def export(self, *words: support.Word) -> "subprocess.CompletedProcess[bytes]":
        self.folder = self.tmp / "tests"
        return support.sprof42("conform", "--export", "lit", self.folder, *words)

    def lit(self, *words: support.Word) -> Dict[str, str]:
        """The result of each test, by the id of its vector. No sprof42 is on the path."""
        lit = shutil.which("lit-22")
        if not lit:
            raise unittest.SkipTest("lit-22 is not installed")
        report = self.tmp / "report.json"
        done = support.run("env", "PATH=/usr/bin:/bin", lit, "-o", report, *words, self.folder, timeout=550)
        self.assertTrue(report.exists(), done.stderr)
        return {test["name"].split(" :: ")[1].removesuffix(".test"): test["code"]
                for test in json.loads(report.read_text())["tests"]}
