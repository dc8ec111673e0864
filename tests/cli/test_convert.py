"""`convert`, `merge` and `diff`."""
import re

import cli
import support
from cli import CASES, CLEAN, EXAMPLE, EXAMPLE_102

LARGEST = 2**64 - 1


def scaled(factor):
    """EXAMPLE with every count multiplied. A count is a number that follows a colon."""
    return re.sub(r"(: ?)(\d+)", lambda found: f"{found[1]}{int(found[2]) * factor}", EXAMPLE.decode())


class Convert(cli.Case):
    def test_preserve_keeps_the_bytes_and_the_default_sorts(self):
        self.assertEqual(self.convert(EXAMPLE_102), EXAMPLE)
        self.assertEqual(self.convert(EXAMPLE_102, "raw102", "--preserve"), EXAMPLE_102)
        self.assertIn(b"bar\0baz\0foo\0main\0", self.convert(EXAMPLE_102, "raw102"))

    def test_each_flag_reaches_its_section(self):
        for option, section, flag in (("--md5", "names", "md5"), ("--compress", "profiles", "compressed"),
                                      ("--fs", "summary", "fs"), ("--partial", "summary", "partial"),
                                      ("--split", "profiles", "flat")):
            for options in ([], [option]):
                sections = self.json("info", "-", stdin=self.convert(EXAMPLE, "ext103", *options))["sections"]
                self.assertEqual(any(flag in item["flags"] for item in sections if item["name"] == section),
                                 bool(options), option)

    def test_symbol_list_as_people_save_it(self):
        names = self.file("names", "\ufeffzeta\r\n\r\n  alpha \r\n# comment\r\nzeta")
        self.assertIn(b"alpha\0zeta\0", self.convert(EXAMPLE, "ext103", "--symbol-list", names))
        self.assertEqual(self.exits(0, "convert", CLEAN, "--to=ext103", "--symbol-list", names, "-o", self.tmp / "o"),
                         ("", ""))
        names.write_text("alpha\n", encoding="utf-16")
        self.assertRegex(self.exits(2, "convert", CLEAN, "--to=ext103", "--symbol-list", names)[1], "names:1: .*UTF-16")

    def test_a_name_is_not_judged_with_the_bytes_of_the_next(self):
        text = b"f:2:0\n 1: 1 -:1 1a:1\n 2: -:1\n  1: 1\n"
        self.assertEqual(self.convert(text), text)

    def test_a_repair_is_told(self):
        output, errors = self.exits(0, "convert", "-", "--to", "text", stdin=b"f:9:0\n 1: 4\n 1: 5\n")
        self.assertEqual(output, "f:9:0\n 1: 9\n")
        self.assertRegex(errors, r"^-:3:2: warning: .*repaired \[DUP-RECORD\]\n$")

    def test_nothing_is_called_repaired_or_accepted_unless_it_is_written(self):
        repeated = self.file("repeated", "f:2:0\n 1: 1\n 1: 1\n 2: vtables A:1\ng:1:0\n 1: 1\n")
        broken = self.file("broken", repeated.read_bytes() + b"nonsense\n")
        for status, *words in ((1, "convert", broken, "--to", "text"), (1, "convert", repeated, "--to", "raw103"),
                               (1, "merge", repeated, broken, "--to", "text"),
                               (2, "merge", repeated, self.tmp / "absent", "--to", "text"),
                               (2, "convert", repeated, "--to", "raw103", "--lossy", "-o", "/dev/full")):
            errors = self.exits(status, *words)[1]
            self.assertRegex(errors, "warning: .*DUP-RECORD")
            self.assertNotRegex(errors, "; repaired|; accepted")

    def test_what_cannot_be_repaired_needs_lossy(self):
        output, errors = self.exits(1, "convert", "-", "--to", "text", stdin=EXAMPLE * 2)
        self.assertEqual(output, "")
        self.assertRegex(errors, r"(?s)error: .*DUP-FUNCTION.*--lossy")
        self.assertIn("cannot be repaired without loss; --lossy takes it as it is", errors)
        self.assertNotIn("--lossy", self.exits(1, "convert", "-", "--to", "text", stdin=b"f:1:1\n 1: x\n")[1])
        output, errors = self.exits(0, "convert", "-", "--to", "text", "--lossy", stdin=EXAMPLE * 2)
        self.assertEqual(output, scaled(2))
        self.assertRegex(errors, r"warning: .*DUP-FUNCTION")

    def test_a_loss_is_told_even_when_accepted(self):
        errors = self.exits(0, "convert", CASES / "binary/ext-flags.afdo", "--to", "text", "--lossy")[1]
        self.assertEqual(len(re.findall(r"warning: .*\[LOSS-FEATURE\]", errors)), 3)

    def test_for_chooses_the_format(self):
        for command in "convert", "merge":
            for release, name in (("llvm-3.8", "raw102"), ("llvm-23", "ext103"), ("gcc-11", "gcov1"),
                                  ("gcc-15", "gcov2"), ("gcc-16", "gcov3")):
                self.exits(0, command, "-", "--for", release, "-o", self.tmp / "out", stdin=EXAMPLE)
                self.exits(0, "check", "--strict", "--format", name, "--for", release, self.tmp / "out")
        self.assertIn("--to FORMAT or --for", self.exits(2, "convert", CLEAN)[1])
        self.assertIn("the output is gcov3", self.exits(2, "convert", CLEAN, "--for", "gcc-16", "--md5")[1])

    def test_version_104_differs_in_one_byte(self):
        for options in [], ["--md5", "--compress"]:
            older = self.convert(EXAMPLE, "ext103", *options)
            self.assertEqual(self.convert(EXAMPLE, "ext104", *options), older[:9] + bytes([104]) + older[10:])

    def test_files_and_timestamps_are_kept_or_a_loss(self):
        given, out = support.ROOT / "golden/sprof42/example.gcov3", self.tmp / "out"
        self.exits(0, "merge", given, given, "--for", "gcc-16", "-o", out)
        self.assertEqual([(function["head"], function["file"], function["timestamp"])
                          for function in self.json("show", out)["functions"]],
                         [("80", "parse.c", "1000"), ("1240", "parse.c", "2000")])
        self.assertEqual(self.json("show", out, "--function", "word")["functions"][0]["timestamp"], "2000")
        errors = self.exits(1, "convert", given, "--for", "gcc-15", "-o", out)[1]
        self.assertRegex(errors, r"(?s)source files \[LOSS-FEATURE\].*timestamps \[LOSS-FEATURE\]")
        self.exits(0, "convert", given, "--for", "gcc-15", "--lossy", "-o", out)
        differences = self.exits(1, "diff", given, out)[0]
        self.assertIn("parse: file parse.c: present in A, absent in B\n", differences)
        self.assertIn("word: timestamp: 2000 in A, 0 in B\n", differences)
        self.exits(0, "diff", given, out, "--ignore", "files,timestamps")

    def test_for_judges_the_output_and_not_the_input(self):
        self.assertEqual(self.convert(EXAMPLE_102, "text", "--for", "llvm-22"), EXAMPLE)
        for command in ("convert", "merge"):
            output, errors = self.exits(1, command, CLEAN, "--to", "raw103", "--for", "llvm-3.8", "--lossy")
            self.assertEqual(output, "")
            self.assertRegex(errors, "raw102|text")
            self.exits(3, command, CLEAN, "--to", "text", "--for", "gcc-99")


class Merge(cli.Case):
    def setUp(self):
        super().setUp()
        self.text, self.raw = self.file("a, b.prof", EXAMPLE), self.file("b.raw", EXAMPLE_102)

    def merged(self, *words, stdin=b""):
        return self.exits(0, "merge", "--to", "text", *words, stdin=stdin)[0]

    def test_counts_add_across_formats_and_weights(self):
        self.assertEqual(self.merged(self.text, self.text), scaled(2))
        self.assertEqual(self.merged("-", "--weighted-input", f"3,{self.text}", self.raw, stdin=EXAMPLE), scaled(5))

    def test_input_list_as_people_save_it(self):
        listed = f"\ufeff# inputs\r\n{self.text}\r\n\r\n 10, {self.raw} \r\n100,{self.text}"
        self.assertEqual(self.merged("--input-files", self.file("list", listed)), scaled(111))

    def test_a_bad_list_names_its_line(self):
        for line, cause in (("0,x", "weight 0"), (f"{LARGEST + 1},x", "64 bits"), ("3,", "path"), ("a\rb", "return")):
            listed = self.file("list", f"{self.text}\n{line}\n")
            self.assertRegex(self.exits(2, "merge", "--to", "text", "--input-files", listed)[1], f"list:2: .*{cause}")

    def test_plain_files_come_before_weighted_ones(self):
        first, second = (self.file(f"{n}.prof", f"f:1:0\n 1: 1\n !Attributes: {n}\n") for n in (2, 3))
        self.assertEqual(self.merged("--weighted-input", f"1,{second}", first), "f:2:0\n 1: 2\n !Attributes: 2\n")

    def test_saturation_needs_lossy(self):
        words = ("--weighted-input", f"{LARGEST},{self.file('f', 'f:2:0')}")
        self.assertRegex(self.exits(1, "merge", "--to", "text", *words)[1], "error: .*LOSS-SATURATED")
        self.assertEqual(self.merged(*words, "--lossy"), f"f:{LARGEST}:0\n")

    def test_a_checksum_conflict_needs_lossy(self):
        paths = [self.file(f"{n}.prof", f"f:1:0\n 1: 1\n !CFGChecksum: {n}\n") for n in (7, 8)]
        self.assertRegex(self.exits(1, "merge", "--to", "text", *paths)[1], "8.prof: error: .*LOSS-CHECKSUM")
        self.assertIn("!CFGChecksum: 7", self.merged(*paths, "--lossy"))

    def test_small_inputs_that_are_added_together_keep_their_own_names_and_weights(self):
        records = "".join(f" {line}: 1\n" for line in range(1, 1000))
        large = self.file("large", f"f:999:0\n{records} !CFGChecksum: 7\n")
        small = [self.file(f"small{n}", f"f:1:0\n {1000 + n}: 1\n !CFGChecksum: {8 if n == 22 else 7}\n")
                 for n in range(1, 41)]
        words = (large, "--input-files", self.file("list", "".join(f"{n},{p}\n" for n, p in enumerate(small, 1))))
        errors = self.exits(1, "merge", "--to", "text", *words)[1]
        self.assertRegex(errors, "(?s)small22: error: .*LOSS-CHECKSUM.*small22 was not merged")
        self.assertEqual(errors.count("/small"), 2)
        added = "".join(f" {1000 + n}: {n}\n" for n in range(1, 41) if n != 22)
        self.assertEqual(self.merged(*words, "--lossy"), f"f:{999 + 820 - 22}:0\n{records}{added} !CFGChecksum: 7\n")

    def test_inputs_with_long_names_do_not_pile_up(self):
        large = self.file("large", "f:0:0\n" + "".join(f" {line}: 0\n" for line in range(20000)))
        named = self.file("named", "g" * 1000000 + ":1:0\n 1: 1\n")
        limit = () if cli.SANITIZED else ("sh", "-c", 'ulimit -v 100000; exec "$@"', "sh")
        self.assertIn(b"g:150:0\n", self.ok(*limit, support.SPROF42, "merge", "--to", "text", large, *[named] * 150))

    def test_a_bad_input_stops_it(self):
        for status, bad in ((1, CASES / "binary/raw-cut.bin"), (2, self.tmp / "absent")):
            self.assertEqual(self.exits(status, "merge", "--to", "text", "--lossy", self.text, bad, self.raw)[0], "")


class Diff(cli.Case):
    def test_equal_across_formats_and_hashing(self):
        path = self.file("a.prof", EXAMPLE)
        for other in (EXAMPLE_102, self.convert(path, "ext103", "--md5", "--compress")):
            self.assertEqual(self.exits(0, "diff", path, "-", stdin=other), ("", ""))
        self.assertEqual(self.json("diff", path, path),
                         {"a": str(path), "b": str(path), "equal": True, "differences": []})

    def test_each_difference_has_its_place(self):
        path = self.file("a.prof", EXAMPLE)
        other = b"main:100:2\n 1: 10\n 2.1: 20 bar:15\n 3: foo:70\n  1: 71\n"
        lines = self.exits(1, "diff", path, "-", stdin=other)[0].splitlines()
        self.assertEqual(lines[:2] + lines[-1:], [f"A: {path}", "B: -", "4 differences"])
        self.assertCountEqual(lines[2:-1], ["bar: function: 15 in A, absent in B", "main: head: 1 in A, 2 in B",
                                            "main: target baz at 2.1: 5 in A, absent in B",
                                            "main:3 > foo: record at 1: 70 in A, 71 in B"])

    def test_features_count_unless_ignored(self):
        partial = self.convert(CLEAN, "ext103", "--partial")
        result = self.json("diff", CLEAN, "-", stdin=partial, status=1)
        self.assertEqual((result["equal"], result["differences"]),
                         (False, [{"what": "feature", "name": "partial", "a": None, "b": True}]))
        self.exits(0, "diff", CLEAN, "-", "--ignore", "symbols,partial", stdin=partial)

    def test_inputs_that_do_not_conform(self):
        self.assertIn("does not conform", self.exits(0, "diff", CLEAN, CASES / "text/bom.prof")[1])
        for status, name in ((1, "text/tabs.prof"), (2, "absent"), (3, "binary/ext-v105.afdo")):
            self.assertEqual(self.exits(status, "diff", CASES / name, CLEAN)[0], "")


if __name__ == "__main__":
    support.main()
