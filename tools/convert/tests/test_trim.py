"""The trimming options of `convert` and `merge`."""
import fnmatch
import re
import struct

import support
import cli
from cli import EXAMPLE, MD5_OF_MAIN
from support import ROOT

FOUR = b"main:50:0\n 1: 50\nf_a:30:0\n 1: 30\nf_b:15:0\n 1: 15\noperator[]:5:0\n 1: 5\n"
CONTEXTS = b"[main]:50:1\n 1: 50\n[main:3 @ f]:30:30\n 1: 30\n[g:1 @ f]:20:2\n 1: 20\n"


def gcov3(timestamp):
    """f, from a.c, with g from b.c inlined, which has 5 samples."""
    def strings(*items):
        return struct.pack("<I", len(items)) + b"".join(
            struct.pack("<I", len(text) + 1) + text + b"\0" + struct.pack(f"<{len(file)}i", *file)
            for text, *file in items)
    return (b"adcg" + struct.pack("<III6QI2Q", 3, 0, 0xa8000000, 5, 5, 0, 1, 1, 1, 999999, 5, 1)
            + struct.pack("<II", 0xaa000000, 0) + strings([b"a.c"], [b"b.c"]) + strings([b"", -1], [b"f", 0], [b"g", 1])
            + struct.pack("<IIIQ", 0xac000000, 0, 1, 0) + timestamp
            + struct.pack("<9IQ", 1, 0, 1, 1 << 16, 2, 1, 0, 1 << 16, 0, 5) + struct.pack("<III", 0xae000000, 0, 0))


class Case(cli.Case):
    def trim(self, source, *options, status=0):
        """The text that is written, and what is said."""
        return self.exits(status, "convert", "-", "--to", "text", *options, stdin=source)

    def kept(self, source, *options):
        return re.findall(r"(?m)^(\S.*):\d+:\d+$", self.trim(source, *options)[0])


class Choosing(Case):
    def test_each_step_tells_its_share(self):
        text, said = self.trim(FOUR, "--keep-top", "1", "--no-function", "main", "--function", "f_?", "--function=m*")
        self.assertEqual(text, "f_a:30:0\n 1: 30\n")
        self.assertEqual(said, "sprof42: --function removed 1 of 4 functions, with 5.00% of the counts\n"
                               "sprof42: --no-function removed 1 of 4 functions, with 50.00% of the counts\n"
                               "sprof42: --keep-top removed 1 of 4 functions, with 15.00% of the counts\n")

    def test_a_share_is_never_rounded_to_none_or_all(self):
        source = b"f:1000000:0\n 1: 1000000\ng:1:0\n 1: 1\n"
        self.assertIn("under 0.01%", self.trim(source, "--function", "f")[1])
        self.assertIn("over 99.99%", self.trim(source, "--function", "g")[1])

    def test_a_kept_function_is_whole(self):
        for path in sorted((ROOT / "golden/inputs").glob("*.prof")):
            self.assertEqual(self.convert(path, "ext103", "--function", "*"), self.convert(path, "ext103"), path)

    def test_flags_and_symbols_are_kept(self):
        options = ("--fs", "--partial", "--symbol-list", self.file("symbols", "main\ncold\n"))
        source = self.convert(b"f.__uniq.1:5:0\n 1: 5\n", "ext103", *options)
        for trimming in (["--keep-top", "9"], ["--drop", "targets"]):
            self.assertEqual(self.convert(source, "ext103", *trimming), source)

    def test_a_removed_function_leaves_the_symbol_list(self):
        source = b"main:50:1\n 1: 40 called:4\n 2: inlined:10\n  1: 10\nwarm:9:1\n 1: 9\n"
        names = ["main", "called", "inlined", "warm", "warm.llvm.7", "idle"]
        listing = ("--symbol-list", self.file("symbols", "\n".join(names)))
        for options, gone in ((["--keep-top", "1"], {"warm", "warm.llvm.7"}), (["--drop", "targets"], {"called"}),
                              (["--no-function", "main"], {"main", "called", "inlined"}), (["--flatten"], set())):
            left = self.file("left", "\n".join(set(names) - gone))
            for md5 in [], ["--md5"]:
                expected = self.convert(self.convert(source, "ext103", *options), "ext103", "--symbol-list", left, *md5)
                listed = self.convert(source, "ext103", *listing, *md5)
                by_hash = [MD5_OF_MAIN if word == "main" and md5 else word for word in options]
                for ours in (self.convert(listed, "ext103", *by_hash),
                             self.convert(source, "ext103", *options, *listing)):
                    self.exits(0, "diff", self.file("expected", expected), "-", stdin=ours)

    def test_the_hottest_are_kept_whatever_the_totals_say(self):
        source = b"a:0:0\n 1: 1\nb:0:0\n 1: i:0\n  1: 500\nc:70:0\n 1: 7\nd:2:0\n 1: 90\n"
        self.assertCountEqual(self.kept(source, "--keep-top", "2"), ["b", "d"])
        self.assertCountEqual(self.kept(source, "--keep-top", "3"), ["b", "c", "d"])
        shown = self.json("show", "-", "--top", "3", stdin=source)["functions"]
        self.assertEqual([function["name"] for function in shown], ["b", "d", "c"])

    def test_many_patterns_choose_what_fnmatch_does(self):
        names = [f"{stem}{n}" for stem in ("f", "fn", "g") for n in range(300)]
        patterns = [f"fn{n}" for n in range(0, 300, 7)] + [f"f{n}*" for n in range(20, 40)] + ["?1[12]", "*99", "h*"]
        source = "".join(f"{name}:1:0\n 1: 1\n" for name in names).encode()
        self.assertCountEqual(self.kept(source, *(f"--function={pattern}" for pattern in patterns)),
                              {name for pattern in patterns for name in fnmatch.filter(names, pattern)})

    def test_the_uniq_flag_of_hashed_names_is_kept(self):
        source = bytearray(self.convert(FOUR, "ext103", "--md5"))
        self.assertEqual(source[50], 2)  # the second entry of the section table is that of the names
        source[62] |= 4
        for trimming in (["--keep-top", "1"], ["--flatten"]):
            trimmed = self.convert(bytes(source), "ext103", *trimming)
            self.assertIn("uniq", self.json("info", "-", stdin=trimmed)["sections"][1]["flags"])

    def test_source_files_and_timestamps_are_kept_or_dropped_by_name(self):
        def with_sources(*options):
            data = self.convert(source, "gcov3", *options)
            return [part in data for part in (b"a.c\0", b"b.c\0", stamp)]
        stamp = b"STAMP\0\0\0"
        source = gcov3(stamp)
        self.assertEqual(self.convert(source, "gcov3", "--function", "*"), self.convert(source, "gcov3"))
        self.assertEqual(with_sources("--flatten"), [True, True, True])
        self.assertEqual(with_sources("--flatten", "--function", "g"), [False, True, False])
        self.assertEqual(with_sources("--drop", "files"), [False, False, True])
        self.assertEqual(with_sources("--drop", "timestamps"), [True, True, False])
        self.assertIn("LOSS-FEATURE", self.trim(source, "--flatten", "--drop", "files", status=1)[1])

    def test_a_glob_finds_names_that_are_its_prefix_or_start_another(self):
        source = cli.functions(abc=6, a=5, ab=4, b=3, abd=2, aa=1).encode()
        for glob in "ab*", "a*", "abc*", "a?", "b*":
            self.assertEqual(self.kept(source, "--function", glob), fnmatch.filter("abc a ab b abd aa".split(), glob))

    def test_a_name_also_matches_letter_for_letter(self):
        self.assertEqual(self.kept(FOUR, "--function", "operator[]"), ["operator[]"])

    def test_contexts_are_chosen_by_their_function(self):
        self.assertEqual(self.kept(CONTEXTS, "--function", "f"), ["[main:3 @ f]", "[g:1 @ f]"])
        self.assertEqual(self.kept(CONTEXTS, "--keep-top", "2"), ["[main]", "[main:3 @ f]"])

    def test_hashed_names_match_in_full_only(self):
        hashed = self.convert(FOUR, "ext103", "--md5")
        for name in ("main", MD5_OF_MAIN):
            self.assertEqual(self.kept(hashed, "--function", name, "--drop", "hashed"), [MD5_OF_MAIN])
        self.assertIn("wildcards cannot match MD5", self.trim(hashed, "--no-function", "f_*", status=2)[1])

    def test_a_pattern_that_matches_nothing_is_told_and_an_empty_result_refused(self):
        self.assertIn("warning: --no-function 'foo' matches no", self.trim(EXAMPLE, "--no-function", "foo")[1])
        old = self.file("old", b"old")
        said = self.trim(EXAMPLE, "--function", "foo", "-o", old, status=1)[1]
        self.assertEqual((old.read_bytes(), "would be left" in said, "removed" in said), (b"old", True, False))

    def test_merge_trims_the_sum(self):
        a, b = self.file("a", "f:3:0\n 1: 3\ng:2:0\n 1: 2\n"), self.file("b", "h:3:0\n 1: 3\ng:2:0\n 1: 2\n")
        self.assertEqual(self.exits(0, "merge", a, b, "--to", "text", "--keep-top", "1")[0], "g:4:0\n 1: 4\n")

    def test_wrong_usage(self):
        for options in (["--keep-top", "0"], ["--drop", "samples"], ["--drop", ""], ["--flatten", "--preserve"]):
            self.trim(FOUR, *options, status=2)


class Flattening(Case):
    def test_inlinees(self):
        source = b"main:100:1\n 1: 10\n 2: 20 bar:20\n 3: foo:70\n  1: 30\n  2: 40\nfoo:5:2\n 1: 5\n"
        text, said = self.trim(source, "--flatten")
        self.assertEqual(text, "foo:75:35\n 1: 35\n 2: 40\nmain:60:10\n 1: 10\n 2: 20 bar:20\n 3: 30 foo:30\n")
        self.assertRegex(said, "removed 0.00% of the counts, and moved 66.67% of the counts out of 1 inlinee\n")

    def test_a_function_keeps_the_attributes_of_its_top_level_body(self):
        source = b"f:9:0\n 1: g:9\n  1: 9\n  !Attributes: 2\ng:1:0\n 1: 1\n !Attributes: 1\n"
        self.assertIn("g:10:10\n 1: 10\n !Attributes: 1\n", self.trim(source, "--flatten")[0])

    def test_contexts(self):
        self.assertEqual(self.trim(CONTEXTS, "--flatten")[0], "f:50:32\n 1: 50\nmain:50:1\n 1: 50\n")

    def test_inlinees_within_contexts(self):
        source = b"[main:2 @ foo]:1100:1\n 1: 100\n 2: gone:1000\n  7: 1000\n[gone]:5:3\n 7: 5\n"
        self.assertEqual(self.trim(source, "--flatten")[0],
                         "foo:1100:1\n 1: 100\n 2: 1000 gone:1000\ngone:1005:1003\n 7: 1005\n")
        self.assertEqual(self.kept(source, "--flatten", "--no-function", "gone"), ["foo"])
        self.assertNotIn(" 7: ", self.trim(source, "--flatten", "--no-function", "gone")[0])

    def test_a_body_that_its_function_already_holds_counts_once(self):
        caller = b"main:17:1\n 1: 1\n 2: f:16\n  1: 10\n  2: g:6\n   1: 6\n  !Attributes: 4\n"
        base = b"f:16:10\n 1: 10\n 2: g:6\n  1: 6\n"
        flat = "f:16:10\n 1: 10\n 2: 6 g:6\n%smain:11:1\n 1: 1\n 2: 10 f:10\ng:6:6\n 1: 6\n"
        text, said = self.trim(caller + base, "--flatten")
        self.assertEqual(text, flat % "")
        self.assertIn("removed 0.00%", said)
        self.assertEqual(self.trim(caller, "--flatten")[0], flat % " !Attributes: 4\n")  # here it is the only copy
        contexts = b"[f]:10:2\n 1: 10\n[main:1 @ f]:7:1\n 1: 7\n !Attributes: 4\n"
        self.assertEqual(self.trim(contexts, "--flatten")[0], "f:10:2\n 1: 10\n")

    def test_functions_are_chosen_afterwards(self):
        self.assertEqual(self.trim(EXAMPLE, "--function", "foo", "--flatten")[0], "foo:70:70\n 1: 70\n")

    def test_what_was_not_asked_for_is_still_a_loss(self):
        largest = b"f:0:0\n 1: g:%d\n  1: %d\ng:1:0\n 1: 1\n"
        for source in (largest % (2**64 - 1, 1), largest % (1, 2**64 - 1)):
            self.assertIn("LOSS-SATURATED", self.trim(source, "--flatten", status=1)[1])
        heads = b"[a:1 @ f]:1:%d\n 1: 1\n[b:1 @ f]:1:1\n 1: 1\n" % (2**64 - 1)
        self.assertIn("LOSS-SATURATED", self.trim(heads, "--flatten", status=1)[1])
        stale = b"[a:1 @ f]:3:0\n 1: 3\n !CFGChecksum: 1\n[b:1 @ f]:1:0\n 1: 1\n !CFGChecksum: 2\n"
        self.assertIn("LOSS-CHECKSUM", self.trim(stale, "--flatten", status=1)[1])
        self.assertIn("f:4:0\n 1: 4\n", self.trim(stale, "--flatten", "--lossy")[0])

    def test_bodies_that_cannot_be_added_up_keep_their_other_figures(self):
        most = 2**64 - 1
        for source, expected in (
                (f"f:{most}:0\n 1: 3\n 2: f:0\n  1: 4\n  !Attributes: 1\ng:5:0\n 1: f:5\n  3: 5\n",
                 f"f:{most}:7\n 1: 7\n 2: 4 f:4\n 3: 5\ng:5:5\n 1: 5 f:5\n"),
                (f"[a:1 @ f]:{most}:2\n 1: 3\n[b:1 @ f]:4:5\n 1: 4\n[c:1 @ f]:0:1\n", f"f:{most}:8\n 1: 7\n")):
            self.assertEqual(self.trim(source.encode(), "--flatten", "--lossy")[0], expected)
            self.assertIn("LOSS-SATURATED", self.trim(source.encode(), "--flatten", status=1)[1])

    def test_a_loss_is_not_forgotten_with_the_next_body(self):
        for first, second in (f"9:{2**64 - 1}", "8:1"), (f"{2**64 - 1}:0", "8:0"):
            source = f"[a:1 @ f]:{first}\n[b:1 @ f]:{second}\n[c:1 @ f]:0:0\n"
            self.assertIn("LOSS-SATURATED", self.trim(source.encode(), "--flatten", status=1)[1])

    def test_a_body_without_a_checksum_takes_that_of_its_function(self):
        source = b"f:5:0\n 1: g:5\n  1: 5\n !CFGChecksum: 1\ng:3:0\n 1: 3\n !CFGChecksum: 8\n"
        self.assertIn("g:8:8\n 1: 8\n !CFGChecksum: 8\n", self.trim(source, "--flatten")[0])

    def test_only_a_marked_body_beside_a_base_is_a_copy(self):
        copy = " %d: f:2\n  1: 2\n  !Attributes: %d\n"
        for source, flat in (
                ("f:9:0\n 1: 9\n !Attributes: 4\n", 9),
                ("f:9:0\n 1: 9\ng:6:0\n" + copy % (1, 4) + copy % (2, 4) + copy % (3, 1), 11),
                ("f:9:0\n 1: 9\n" + copy % (2, 4), 9),
                ("f:9:0\n 1: 9\ng:6:0\n 1: f:6\n  2: f:2\n   1: 2\n   !Attributes: 4\n  3: f:4\n   1: 4\n"
                 "  !Attributes: 4\n", 9),
                ("[a:1 @ f]:7:0\n 1: 7\n !Attributes: 4\n[b:1 @ f]:1:0\n 1: 1\n", 8)):
            text, said = self.trim(source.encode(), "--flatten")
            self.assertRegex(text, rf"(?m)^f:.*\n 1: {flat}\n", source)
            self.assertIn("removed 0.00%", said)

    def test_the_deepest_chain(self):
        source = "f:1:0\n" + "".join(f"{' ' * depth}1: f:1\n" for depth in range(1, 1001))
        self.assertEqual(self.trim(source.encode(), "--flatten")[0], "f:1001:1000\n 1: 1000 f:1000\n")


class Dropping(Case):
    def test_each_item_removes_its_own_part(self):
        for item, source, expected in (
                ("targets", "f:5:0\n 1: 5 g:5\n 1: vtables A:1\n", "f:5:0\n 1: 5\n 1: vtables A:1 \n"),
                ("vtables", "f:5:0\n 1: 5 g:5\n 1: vtables A:1\n", "f:5:0\n 1: 5 g:5\n"),
                ("contexts", "[a:1 @ f]:1:1\n 1: 1\n[f]:2:1\n 1: 2\n", "f:3:2\n 1: 3\n"),
                ("probes", "f:1:0\n 1: 1\n !CFGChecksum: 7\n !Attributes: 1\n", "f:1:0\n 1: 1\n !Attributes: 1\n"),
                ("attributes", "f:1:0\n 1: 1\n !CFGChecksum: 7\n !Attributes: 2\n", "f:1:0\n 1: 1\n !CFGChecksum: 7\n"),
                ("preinlined", "f:1:0\n 1: 1\n !Attributes: 3\n", "f:1:0\n 1: 1\n !Attributes: 1\n"),
                ("totals", "f:99:0\n 1: 1\n 2: g:99\n  1: 2\n", "f:3:0\n 1: 1\n 2: g:2\n  1: 2\n"),
                ("wide-discriminators", "f:6:0\n 1.1: 1\n 1.257: 2\n 1.65537: 3\n", "f:6:0\n 1.1: 4\n 1.257: 2\n")):
            text, said = self.trim(source.encode(), "--drop", item)
            self.assertEqual(text, expected, item)
            self.assertRegex(said, "--drop removed .* 0.00% of the counts\n$")

    def test_wide_discriminators_start_above_65535_and_go_only_on_request(self):
        source = "[a:1.%d @ f]:6:0\n 1.%d: 1\n 1.65535: 2\n 2.%d: g:3\n  1: 3\n"
        wide = (source % (65538, 65539, 65540)).encode()
        self.assertEqual(self.trim(wide, "--drop", "wide-discriminators")[0], source % (2, 3, 4))
        self.assertEqual(self.trim(wide, "--drop", "fs")[0], self.trim(wide)[0])

    def test_only_what_is_named_may_be_lost(self):
        source = self.convert(EXAMPLE, "ext103", "--fs", "--partial", "--symbol-list", self.file("symbols", "main\n"))
        said = self.trim(source, "--drop", "fs,symbols", status=1)[1]
        self.assertEqual((said.count("LOSS-FEATURE"), "partial" in said, "removed" in said), (1, True, False))
        self.assertEqual(self.trim(source, "--drop", "fs,symbols", "--drop", "partial")[0], EXAMPLE.decode())

    def test_the_symbol_list_can_be_replaced(self):
        old, new = self.file("old", "old\n"), self.file("new", "new\n")
        source = self.convert(EXAMPLE, "ext103", "--symbol-list", old)
        self.assertEqual(self.convert(source, "ext103", "--drop", "symbols", "--symbol-list", new),
                         self.convert(EXAMPLE, "ext103", "--symbol-list", new))


if __name__ == "__main__":
    support.main()
