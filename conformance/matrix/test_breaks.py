"""`compat` finds the format changes that LLVM really made, with no input but its own."""
import json

import releases
import support


class Breaks(support.Case):
    def compat(self, old, new, flag, *options):
        done = support.run(support.SPROF42, "compat", "--report", "json", *options,
                           "--old", releases.merge(support.llvm_profdata(old), flag),
                           "--new", releases.merge(support.llvm_profdata(new), flag), timeout=600)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, 0 if report["passed"] else 1)
        return report

    def shrunk(self, report, outcome, cause):
        """The small profile of a failure with that outcome and that in its message."""
        found = [row["shrunk"] for row in report["results"]
                 if row["outcome"] == outcome and cause in row["message"] and "shrunk" in row]
        self.assertTrue(found, (outcome, cause))
        return min(found, key=len).splitlines()

    def test_version_from_3_8_to_3_9(self):
        report = self.compat("3.8", "3.9", "-binary")
        self.assertEqual(len(self.shrunk(report, "new-reads-old", "raw102 became raw103")), 1)

    def test_target_order_from_9_to_10(self):
        _, record = self.shrunk(self.compat("9", "10", "-binary"), "bytes", "old output breaks ORDER-TARGETS")
        self.assertEqual(record.count(":"), 3)

    def test_tie_order_from_13_to_14(self):
        first, second = self.shrunk(self.compat("13", "14", "-binary"), "bytes", "old output breaks ORDER-FUNCTIONS")
        self.assertEqual(first.split(":")[-2], second.split(":")[-2])

    def test_new_section_from_13_to_14(self):
        report = self.compat("13", "14", "-extbinary", "--ignore", "malformed", "--shrink", "10")
        self.assertEqual(len(self.shrunk(report, "old-reads-new", "SECTION-LAYOUT")), 1)

    def test_repeated_functions_from_17_to_18(self):
        first, second = self.shrunk(self.compat("17", "18", "-binary"), "meaning", "")
        self.assertEqual(first.split(":")[0], second.split(":")[0])

    def test_raw_is_unchanged_from_21_to_22(self):
        report = self.compat("21", "22", "-binary", "--feed", "raw103")
        self.assertTrue(report["passed"])
        self.assertGreater(report["totals"]["passed"], 100)


support.main()
