"""One bug is one finding, and two bugs are two: on readers/faults.c, with inputs that are known to meet each."""
import shutil
import sys
import unittest

import support

sys.path.insert(0, str(support.ROOT / "fuzz"))
from fuzzlib.findings import Findings  # noqa: E402
from fuzzlib.foreign import Recipe, Recipes  # noqa: E402
from fuzzlib.project import Kit, store  # noqa: E402

KIT = Kit(lambda: support.SPROF42, lambda: support.BUILD / "fuzz")
SOURCE = (support.ROOT / "fuzz" / "tests" / "readers" / "faults.c").read_text()


class FindingTest(support.Case):
    def setUp(self):
        super().setUp()
        if not shutil.which("clang"):
            raise unittest.SkipTest("clang is missing; `ci/install fuzz` installs it")
        self.recipes = Recipes(self.tmp / "work", KIT)
        self.addCleanup(self.recipes.scratch.cleanup)
        self.start()

    def start(self):
        self.findings = Findings(self.tmp / "corpus", self.tmp / "regressions", KIT, 1, lambda line: None)

    def harness(self, *words, sanitizer="address,undefined", source=SOURCE):
        (self.tmp / "faults.c").write_text(source)
        recipe = Recipe("source", [str(self.tmp / "faults.c")], str(self.tmp), [*words], ["text"])
        return self.recipes.harness(recipe, [], sanitizer)

    def meet(self, harness, *inputs):
        """Returns the function and the hits of each finding."""
        for data in inputs:
            self.findings.triage(harness, [store(self.tmp / "saved", data + b" and bytes to shrink away")], {})
        self.findings.record_hits(harness)
        return [(finding.smallest.failure.function or finding.smallest.failure.kind,
                 finding.hits + sum(other.hits for other in finding.effects)) for finding in self.findings.open()]

    def test_callers_depths_sanitizers_and_optimisation_make_no_second_finding(self):
        inputs = [b"i\x00", b"i\xff", b"d\x00", b"d\x01", b"d\x40"]
        for number, harness in enumerate([self.harness(), self.harness(sanitizer="undefined"),
                                          self.harness("-O1", sanitizer="address")], 1):
            self.assertEqual(self.meet(harness, *inputs), [("look_up", number * len(inputs))])
        self.assertEqual([path.stat().st_size for path in (self.tmp / "regressions").glob("*/*")], [2])

    def test_bugs_of_one_function_stay_apart_and_lines_of_one_bug_do_not(self):
        self.assertEqual(self.meet(self.harness(), b"c\x08", b"c\x09", b"c\x10", b"t\x09", b"t\x00", b"a\x01", b"a\x02",
                                   b"r\x01", b"r\x07", b"r\x20"),
                         [("copy_name", 3), ("take_last", 1), ("take_last", 1), ("assert_both", 1), ("assert_both", 1),
                          ("stack-overflow in ping", 3)])

    def test_each_leak_of_a_corpus_is_found(self):
        self.findings.find_leaks(self.harness(), [b"l\x01", b"l\x02", *(b"l%d" % number for number in range(20))])
        self.assertEqual(sorted(finding.smallest.input.read_bytes() for finding in self.findings.open()),
                         [b"l\x01", b"l\x02"])

    def test_a_finding_follows_its_line_and_closes_alone(self):
        self.meet(self.harness(), b"a\x01", b"a\x02", b"a\x02 again")
        self.start()
        harness = self.harness(source="\n" + SOURCE.replace("assert(number != 1);", ""))
        self.findings.recheck(harness)
        self.assertEqual(self.meet(harness), [("assert_both", 2)])

    def test_a_crash_that_does_not_come_again_is_open_until_the_code_changes(self):
        self.meet(self.harness(), b"sound")
        for source, count in [(SOURCE, 1), (SOURCE + "\n", 0)]:
            self.start()
            self.findings.recheck(self.harness(source=source))
            self.assertEqual(len(self.findings.open()), count)


if __name__ == "__main__":
    support.main()
