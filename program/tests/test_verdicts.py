"""Each script in cases/verdict first asks the compiler what it applies, and then requires that verdict."""
import os
import shutil
import subprocess
import unittest
from pathlib import Path

import support
from cli import tool

CASES = Path(__file__).resolve().parent / "cases/verdict"
INSTALLED = ("clang-22", "clang++-22", "g++", "lld-link-22", "llvm-profgen-22")
RELEASES = {"gcc-15": "gcc-15", "g++-15": "gcc-15", "gcc-16": "gcc-16", "g++-16": "gcc-16", "clang-23": "clang-23",
            "rustc": "rustc-1.95"}


class Verdicts(support.Case):
    def wrap(self, name):
        found = support.run(support.ROOT / "ci/compiler-release", "--no-install", RELEASES[name])
        if found.returncode:
            raise unittest.SkipTest(found.stderr.decode().strip())
        path = found.stdout.decode().strip()
        if "++" in name:
            path = path.removesuffix("gcc") + "g++"
        (self.tmp / name).write_text(f'#!/bin/sh\nexec "{path}" "$@"\n')
        (self.tmp / name).chmod(0o755)

    def holds(self, case):
        script = (case / "run.sh").read_text()
        for name in INSTALLED:
            if name in script:
                tool(name)
        for name in RELEASES:
            if name != "rustc" or name in script:
                self.wrap(name)
        shutil.copytree(case, self.tmp / "case")
        path = f"{support.SPROF42.parent}:{self.tmp}:{os.environ['PATH']}"
        done = subprocess.run(["bash", "run.sh"], cwd=self.tmp / "case", env={**os.environ, "PATH": path},
                              capture_output=True, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, (done.stdout + done.stderr)[-3000:])


for folder in CASES.iterdir():
    setattr(Verdicts, f"test_{folder.name}", lambda self, case=folder: self.holds(case))

if __name__ == "__main__":
    support.main()
