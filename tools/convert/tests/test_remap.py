"""`--remap`."""
import re
from pathlib import Path

import cli
import support
from cli import EXAMPLE

CASE = Path(__file__).parent / "remap"


class Remap(cli.Case):
    def remapped(self, source, pairs, *options, to="text"):
        return self.convert(source, to, "--remap", self.file("map", pairs), *options)

    def test_every_use_of_a_name_changes(self):
        def profile(f):
            text = f"[{f}:1 @ g]:5:0\n 1: 2 {f}:2\n 2: {f}.llvm.7:3\n  1: 3\n[{f}]:1:0\n 1: 1 ff:1\n"
            return self.convert(text.encode(), "ext103", "--symbol-list", self.file("symbols", f"{f}\nidle\n"))
        self.assertEqual(self.remapped(profile("f"), "f new\n", to="ext103"), profile("new"))

    def test_names_change_at_once_and_may_meet(self):
        source = b"a:3:1\n 1: 3\nb:2:1\n 1: 2\na.cold:1:0\n 1: 1\n"
        self.assertEqual(self.remapped(source, "a b\nb a\na.cold c\n"), b"b:3:1\n 1: 3\na:2:1\n 1: 2\nc:1:0\n 1: 1\n")
        self.assertEqual(self.remapped(source, "a b\na.cold b\n"), b"b:6:2\n 1: 6\n")

    def test_hashes_are_found_and_stay_hashes(self):
        ours = self.remapped(self.convert(EXAMPLE, "ext103", "--md5"), "bar other\n", to="ext103")
        self.assertNotIn(b"other", ours)
        self.exits(0, "diff", "-", self.file("expected", EXAMPLE.replace(b"bar", b"other")), stdin=ours)

    def test_a_merge_joins_two_builds(self):
        old, new = self.file("old", "f.__uniq.1:3:0\n 1: 3\n"), self.file("new", "f.__uniq.2:4:0\n 1: 4\n")
        self.exits(1, "merge", old, new, "--to", "text")
        self.assertEqual(self.exits(0, "merge", old, new, "--to", "text", "--remap",
                                    self.file("map", "f.__uniq.1 f.__uniq.2\n")), ("f.__uniq.2:7:0\n 1: 7\n", ""))

    def test_a_list_as_people_save_it(self):
        self.assertEqual(self.remapped(EXAMPLE, "\ufeff# renamed\r\n\r\n bar \t other \r\nbar other"),
                         EXAMPLE.replace(b"bar", b"other"))

    def test_a_list_that_cannot_be_applied_says_why(self):
        for line, status, cause in (("bar,other", 2, "map:2: found one word"), ("a -> b", 2, "map:2: .*more than two"),
                                    ("x z", 2, "map:2: .*another new name"), ("other bar", 0, "renames nothing"),
                                    ((CASE / "clang.map").read_text(), 2, "map:2: .*clang's remapping file")):
            self.assertRegex(self.exits(status, "convert", "-", "--to", "text", "--remap",
                                        self.file("map", f"x y\n{line}\n"), stdin=EXAMPLE)[1], cause)

    def test_clang_applies_the_result_as_it_does_the_old_profile_with_its_own_remapping(self):
        def applied(profile, *options):
            done = support.run(cli.tool("clang++-22"), "-O2", "-gline-tables-only", "-fdebug-info-for-profiling",
                               "-DSPACE=store", "-Rpass-analysis=sample-profile", f"-fprofile-sample-use={profile}",
                               *options, "-c", CASE / "store.cc", "-o", self.tmp / "store.o")
            return set(re.findall(rb"Applied ([1-9]\d*) samples", done.stderr))
        expected = applied(CASE / "old.prof", f"-fprofile-remapping-file={CASE / 'clang.map'}")
        self.assertEqual((len(expected), applied(CASE / "old.prof")), (6, set()))
        for hashing in [], ["--md5"]:
            old = self.convert(CASE / "old.prof", "ext103", *hashing)
            new = self.file("new.afdo", self.convert(old, "ext103", "--remap", CASE / "plain.map"))
            self.assertEqual(applied(new), expected)


if __name__ == "__main__":
    support.main()
