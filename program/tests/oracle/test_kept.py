"""The disagreements with the compilers that were mended stay mended."""
from pathlib import Path

import comparison
import support
from generator import Plan

LINES = [line for line in Path(__file__).with_name("kept.txt").read_text().splitlines() if line[:1].isalpha()]


class Kept(support.Case):
    def test_each_kind(self):
        for line in LINES:
            with self.subTest(line=line):
                name, plan = line.split(" ", 1)
                subject = comparison.Subject(Plan.parse(plan), self.tmp)
                trial = subject.trial(name, subject.profile(name))
                self.assertEqual(list(trial.faults()), [])
                self.assertGreater(len(trial.applied), 0)


if __name__ == "__main__":
    support.main()
