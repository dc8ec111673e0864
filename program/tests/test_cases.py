"""The programs and profiles of cases/, with the right results that EXPECTED.tsv gives."""
import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import support
from cli import tool
from peers import gcovfile, meaning

CASES = Path(__file__).resolve().parent / "cases"
# The table has only exit statuses. A failure must also be for the right reason, and a pass have no warning.
CAUSES = {
    "absolute-lines": "FIT-ABSOLUTE-LINES", "total-0": "FIT-TOTAL-ZERO", "no-probes-in-build": "FIT-PROBE-KIND",
    "lines-added": "FIT-SOURCE-MOVED", "inlinee-garbled": "FIT-UNEXPLAINED", "coroutine": "FIT-SUFFIX",
    "gcc-twins": "FIT-GCC-NAMES", "gcc-discriminators": "FIT-GCC-RECORDS",
}


class Cases(support.Case):
    def test_every_row(self):
        for name in ("clang-22", "gcc-12", "llvm-objcopy-22"):
            tool(name)
        shutil.copytree(CASES, self.tmp, dirs_exist_ok=True)
        # `convert` refuses to write this one.
        (self.tmp / "twins.afdo").write_bytes(gcovfile.write(meaning.parse((CASES / "twins.prof").read_bytes()), 2))
        environment = {**os.environ, "PATH": f"{support.SPROF42.parent}:{os.environ['PATH']}"}
        with open(CASES / "EXPECTED.tsv") as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertEqual(len(rows), 15)
        for row in rows:
            with self.subTest(row["case"]):
                subprocess.run(row["prepare"], shell=True, cwd=self.tmp, env=environment, check=True)
                self.holds(row, row["check"])
                self.holds(row, re.sub(r" --min-\w+ \d+", "", row["check"]))
                self.holds(row, re.sub(r" --min-\w+ \d+| --for \S+", "", row["check"]))

    def holds(self, row, words):
        done = subprocess.run([support.SPROF42, "check", *words.split()], cwd=self.tmp, capture_output=True, text=True)
        self.assertIn(str(done.returncode), row["exit"].split("|"), done.stdout)
        if row["exit"] == "1":
            self.assertIn(f"[{CAUSES[row['case']]}]", done.stdout)
        else:
            self.assertNotIn("warning", done.stdout)


if __name__ == "__main__":
    support.main()
