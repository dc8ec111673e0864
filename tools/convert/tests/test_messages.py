"""What `convert` says about its work, and when it says nothing."""
import re

import cli
import support
from cli import EXAMPLE, functions

VECTORS = support.ROOT / "conformance/vectors"
MOST = 2**64 - 1


class Case(cli.Case):
    def said(self, source, *options, to="ext103", status=0):
        source = source.encode() if isinstance(source, str) else source
        return self.exits(status, "convert", "-", "--to", to, "-o", self.tmp / "out", *options, stdin=source)[1]


class Findings(Case):
    def test_each_tolerated_finding_says_how(self):
        source = "f:9:0\n 1: 1\n 1: 1\n 2: vtables A:1\nf:1:0\n 1: 1\n"
        self.assertCountEqual(re.findall(r"warning: .*; (.*) \[(.*)\]", self.said(source, "--lossy", to="raw103")), [
            ("repaired", "DUP-RECORD"), ("accepted with --lossy", "DUP-FUNCTION"),
            ("accepted with --lossy", "LOSS-FEATURE")])

    def test_a_fix_follows_only_the_first_error_of_its_rule(self):
        lines = self.said("f:9:0\n 1: 1\n 1: 1\n" + functions(g=1) * 3, status=1).splitlines()
        self.assertEqual([re.search("warning|error|fix|cannot be repaired", line)[0] for line in lines],
                         ["warning", "error", "fix", "error", "cannot be repaired"])

    def test_a_warning_is_given_once_by_who_writes_and_not_by_who_looks(self):
        source = b"f:1:0\n 1: 1\n# the end"
        self.assertRegex(self.said(source, "--drop=fs"),
                         r"^-:.* warning: .*\[TEXT-FINAL-NEWLINE\]\nsprof42: --drop.*\n$")
        self.assertEqual(self.exits(0, "show", "-", stdin=source)[1], "")
        self.assertEqual(self.said(functions(f=1, g=2)), "")  # not in canonical order

    def test_what_is_unsupported_is_an_error_with_a_fix(self):
        self.assertRegex(self.said(EXAMPLE, "--max-name=3", status=3), r"unsupported: .*\[LIMIT-NAME\]\n  fix: ")

    def test_an_unused_name_may_mean_a_cut_only_without_a_summary(self):
        for layout, to, options, status in (("raw101", "text", [], 1), ("raw102", "raw102", [], 1),
                                            ("raw102", "raw103", ["--preserve"], 1), ("raw103", "text", [], 0)):
            said = self.said((VECTORS / layout / "name-unused.bin").read_bytes(), *options, to=to, status=status)
            self.assertEqual("[LOSS-CUT]" in said, bool(status), layout)

    def test_a_misreading_is_a_loss_only_for_gcc_without_preserve(self):
        clone = "f:9:4\n 2: 9\nf.part.0:7:3\n 2: 7\n"
        heading = "no compiler reads this gcov2 file rightly; [^;\n]*"
        self.assertRegex(self.said(clone, "--preserve", to="gcov2"), f"^sprof42: warning: {heading}")
        said = self.said(clone, "--lossy", to="gcov2")
        self.assertCountEqual(re.findall(r"warning: .*\[(.*)\]\n", said), ["LOSS-MISREAD", "PORT-ADAPTED"])
        self.assertEqual(said.count("\n"), 2)
        self.assertEqual(re.findall(r"\[(.*)\]\n", self.said(clone, to="gcov2", status=1)), ["LOSS-MISREAD"])
        self.assertEqual(re.findall(r"\[(.*)\]\n", self.said(clone, "--for=gcc-15", to="gcov2")), ["PORT-ADAPTED"])
        for to in "raw102", "gcov2":
            self.assertEqual(self.said(functions(f=1), to=to), "")
            self.assertRegex(self.said("f:1:0\n 1: vtables A:1\n", to=to, status=1), "LOSS-FEATURE(?s:.*)not written")

    def test_wide_discriminators_want_the_flag(self):
        wide = b"f:1:0\n 1.65536: 1\n"
        self.assertIn("--fs sets it", self.said(wide, "--partial"))
        self.assertEqual((self.said(self.convert(wide, "ext103", "--fs")), self.said(wide, to="text")), ("", ""))


class Symbols(Case):
    def test_a_list_is_refused_if_more_names_are_demangled_than_mangled(self):
        for names, culprit in ((["a b"], "a b"), (["a\tb"], "a\\x09b"), (["_Zf", "_Rg", "f(int)", "a b"], None),
                               (["_Zf", "g(int)", "_Z", "aZb", "_Xf", "a b"], "g(int)")):
            said = self.said(EXAMPLE, "--symbol-list", self.file("list", "\n".join(names)), status=2 if culprit else 0)
            self.assertEqual(re.findall("lists '(.*)', which", said), [culprit] if culprit else [])
        self.assertIn("cannot read", self.said(EXAMPLE, "--symbol-list", self.tmp / "absent", status=2))

    def test_a_name_stays_listed_while_anything_uses_it(self):
        source = "[a:1 @ b:1 @ f]:9:0\n 1: 4 c:2 d:1\n 2: 5 e:1 g:1\n[h:1 @ i:1 @ k]:1:0\n 1: 1 m:1\n"
        listing = self.file("list", "\n".join([*"abcdefghikm", "idle"]))
        self.assertIn("lost 4 removed functions,", self.said(source, "--keep-top=1", "--symbol-list", listing))
        self.assertIn(b"a\0b\0c\0d\0e\0f\0g\0idle\0", (self.tmp / "out").read_bytes())
        self.assertIn("lost 4 removed functions,", self.said(source, "--drop=contexts", "--symbol-list", listing))
        self.assertIn(b"c\0d\0e\0f\0g\0idle\0k\0m\0", (self.tmp / "out").read_bytes())
        self.assertNotIn("symbol list", self.said(source, "--keep-top=2", "--symbol-list", listing))

    def test_a_failed_step_ends_the_work(self):
        listing = self.file("list", "main\n")
        self.assertNotIn("lost", self.said(EXAMPLE, "--no-function=*", "--symbol-list", listing, status=1))
        hashed = self.convert(EXAMPLE, "ext103", "--md5")
        self.said(hashed, "--function=m*", "--function=main", "--no-function=bar", "--keep-top=1", status=2)
        self.said(f"f:9:0\n 1: f:9\n  1: {MOST}\n 1: 1\n", "--flatten", "--keep-top=1", status=1)

    def test_new_names_are_hashed_only_among_hashes(self):
        remap = ("--remap", self.file("map", "bar other\n"))
        hashed = self.convert(EXAMPLE, "ext103", "--md5")
        self.assertIn(b"other\0", self.convert(hashed, "ext103", *remap, "--drop=hashed"))
        self.assertIn(b"other\0", self.convert(hashed, "raw103", *remap, "--lossy"))
        marked = self.convert(hashed, "ext103", *remap, "--partial")
        self.assertEqual(self.json("info", "-", stdin=marked)["features"], ["hashed", "partial"])
        self.assertIn("cannot read", self.said(EXAMPLE, "--remap", self.tmp / "absent", status=2))


class Shares(Case):
    def test_the_least_and_the_most_that_have_a_figure(self):
        source = functions(f=9999, g=1, h=0)
        for name, share in ("g", "0.01%"), ("f", "99.99%"), ("h", "0.00%"), ("[fg]", "100.00%"):
            self.assertRegex(self.said(source, "--no-function", name), f" functions, with {share} of the counts\n$")

    def test_an_empty_profile_may_stay_empty(self):
        self.assertIn("removed 0 of 0 functions",
                      self.said((cli.CASES / "binary/ext-no-functions.afdo").read_bytes(), "--keep-top=1"))

    def test_what_saturates_is_counted_as_removed(self):
        source = f"[a:1 @ f]:9:0\n 1: {MOST}\n[b:1 @ f]:8:0\n 1: {MOST}\n"
        self.assertIn("--flatten removed 50.00% of", self.said(source, "--flatten", "--lossy"))
        self.assertIn("contexts, and 50.00% of", self.said(source, "--drop=contexts", "--lossy"))

    def test_rounding_is_no_loss(self):
        source = f"[a:1 @ f]:9:0\n 1: 1000\n[b:1 @ g]:8:0\n 1: 1000\n[c:1 @ f]:7:0\n 2: {2**63}\n"
        self.assertIn("--flatten removed 0.00% of", self.said(source, "--flatten"))


if __name__ == "__main__":
    support.main()
