"""The two large programs: right profiles pass, each mistake is named, and `locate` agrees with llvm-profgen."""
import unittest

import support
from fit import experiment, locations


class Experiment(support.Case):
    def test_both_programs(self):
        if experiment.lacking():
            raise unittest.SkipTest(f"cannot run without {', '.join(experiment.lacking())}")
        for language in experiment.SOURCES:
            subject = experiment.Subject(language, self.tmp, quick=True)
            for row in (*subject.right_rows(), *subject.wrong_rows()):
                with self.subTest(language=language, row=row.title):
                    self.assertEqual(list(row.faults()), [])
            for kind in ("lines", "flow-sensitive", "probes"):
                with self.subTest(language=language, kind=kind):
                    count, differences = locations.disagreements(subject.build(kind), kind)
                    self.assertEqual(differences[:5], [])
                    self.assertGreater(count, 1000)


if __name__ == "__main__":
    support.main()
