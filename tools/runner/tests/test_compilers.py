"""A compiler as the subject of `conform` and `compat`: real ones, and wrappers that spoil one part of the profile."""
import json
import os
import shutil
import sys
import unittest

import support
from fixtures import command

SPOIL = support.ROOT / "tools/compat/tests/spoil.py"
WRAPPER = """#!/bin/sh
for word; do
    shift
    case $word in -fprofile-sample-use=*) {spoil} "${{word#*=}}" "${{word#*=}}" || exit ;; esac
    set -- "$@" "$word"
done
exec {clang} "$@"
"""


def installed(name):
    if not shutil.which(name):
        raise unittest.SkipTest(f"{name} is not installed")
    return name


class CompilerCase(support.Case):
    def spoilt(self, fault):
        wrapper = self.tmp / f"{fault} clang"
        wrapper.write_text(WRAPPER.format(spoil=command(sys.executable, "-IS", SPOIL, fault),
                                          clang=installed("clang-22")))
        return command("sh", os.path.relpath(wrapper))

    def report(self, status, *words):
        done = support.sprof42(*words, "--max-memory", "none", "--report", "json")
        self.assertEqual(done.returncode, status, done)
        return json.loads(done.stdout)


class Quick(CompilerCase):
    def test_conform(self):
        results = self.report(1, "conform", "--compiler", self.spoilt("no-symbols"), "--keep", self.tmp / "kept",
                              "--only", "ext103/symbols,gcov2/*")["results"]
        self.assertEqual({row["id"]: row["outcome"] for row in results}, {
            "ext103/symbols": "misread", "gcov2/minimal": "not-implemented", "gcov2/inlinee": "skipped",
            "gcov2/few-functions": "skipped"})
        self.assertIn("symbol list: the entry count of idle is -1, expected 0", results[0]["message"])
        self.assertTrue((self.tmp / "kept/ext103_symbols.files/case.c").exists())

    def test_compat(self):
        report = self.report(1, "compat", "--old-compiler", "clang-22", "--new-compiler", self.spoilt("no-symbols"),
                             "--only", "ext103/symbols,ext103/minimal")
        self.assertEqual([cause["cause"] for cause in report["causes"]],
                         ["the new compiler does not act on the symbol list"])
        self.assertEqual(report["levels"], {"new-reads-old": {"held": 1, "broken": 1, "unjudged": 0}})

    def test_bad_input(self):
        for words, said in [(["conform", "--compiler", "true"], "neither clang nor GCC"),
                            (["conform", "--compiler", "/no/such"], "cannot run /no/such"),
                            (["conform", "--compiler", "cc {in}"], "found a placeholder"),
                            (["compat", "--old-compiler", "cc", "--new", "cp {in} {out}"], "expected both"),
                            (["compat", "--old-compiler", "cc", "--new-compiler", "cc", "file"], "own cases")]:
            done = support.sprof42(*words, "--only", "text/minimal")
            self.assertEqual(done.returncode, 2)
            self.assertIn(said, done.stderr.decode())


if __name__ == "__main__":
    support.main()
