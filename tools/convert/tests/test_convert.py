"""`convert`."""
import re
import struct

import cli
import support
from cli import CASES, CLEAN, EXAMPLE, EXAMPLE_102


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

    def test_a_symbol_list_must_name_what_clang_can_find(self):
        nm = "0000000000001129 T main\n0000000000001139 T %s\n"
        table = "app:     file format elf64-x86-64\n\nSYMBOL TABLE:\n0000000000001129 g     F .text\t0000000b  main\n"
        for content, cause in (("", "no function"), ("# none\n", "no function"), ("   U puts\n", "no function"),
                               (nm % "n::cold(int)", "n::cold"), ("int f<int>\n", "int f"), (table, "file format")):
            output, errors = self.exits(2, "convert", CLEAN, "--to=ext103", "--symbol-list", self.file("list", content))
            self.assertEqual(output, "")
            self.assertIn(cause, errors)
        for name in "_ZN1n4coldEi", "-[A(B) c:]", "pkg.(*T).f":
            self.assertIn(name.encode(), self.convert(CLEAN, "ext103", "--symbol-list", self.file("list", nm % name)))

    def test_what_an_extensible_output_leaves_undone_is_told(self):
        def said(source, *options):
            return self.exits(0, "convert", "-", "--to=ext103", "-o", self.tmp / "o", *options, stdin=source)[1]
        listed = self.convert(EXAMPLE, "ext103", "--symbol-list", self.file("list", "secret\nmain\n"))
        self.assertIn("--md5 leaves the 2 plain names of the symbol list", said(listed, "--md5"))
        self.assertNotIn("plain", said(listed, "--md5", "--drop", "symbols"))
        self.assertNotIn(b"secret", (self.tmp / "o").read_bytes())
        wide = b"f:1:0\n 1.65537: 1\n"
        self.assertEqual(("--fs" in said(wide), said(wide, "--fs")), (True, ""))

    def test_raw_102_that_is_cut_between_functions_needs_lossy(self):
        whole = self.convert(b"main:900:1\n 1: 900\nwork:800:1\n 1: 800\n", "raw102")
        for size in range(1, len(whole)):
            done = support.sprof42("convert", "-", "--to", "text", stdin=whole[:size])
            self.assertEqual((bool(done.returncode), done.stdout), (True, b""), size)
        cut = whole[:-11]
        self.assertIn("LOSS-CUT", self.exits(1, "merge", "-", "--to", "raw102", "--preserve", stdin=cut)[1])
        self.assertEqual(self.convert(cut, "text", "--lossy"), b"main:900:1\n 1: 900\n")
        self.assertEqual(self.convert(cut, "raw102", "--preserve"), cut)

    def test_an_output_that_every_gcc_misreads_is_refused_or_mended(self):
        clone, lowered = b"f:9:4\n 2: 9\nf.part.0:7:3\n 2: 7\n", b"f:9:4\n 2: 7\n 2.1: 2\n"
        huge = b"f:%d:0\n 1: %d\n" % (2**60, 2**60)
        for source, to, mended in ((clone, "gcov2", b"f:16:7\n 2: 16\n"), (lowered, "gcov1", b"f:7:4\n 2: 7\n"),
                                   (huge, "gcov3", huge)):
            output, errors = self.exits(1, "convert", "-", "--to", to, stdin=source)
            self.assertEqual((output, "[LOSS-MISREAD]" in errors), ("", True))
            self.assertEqual(self.convert(self.convert(source, to, "--lossy")), mended)
            self.assertEqual(self.convert(self.convert(source, to, "--preserve")), source)
        for source, to in (clone, "gcov3"), (lowered, "gcov2"):  # some release reads these rightly
            self.assertEqual(self.convert(self.convert(source, to)), source)
        siblings = b"f:2:0\n 1: g:1\n  1: 1\n 1: h:1\n  1: 1\n"
        self.assertIn("warning: no compiler reads this raw102 file rightly",
                      self.exits(0, "convert", "-", "--to", "raw102", "-o", self.tmp / "o", stdin=siblings)[1])

    def test_a_name_is_not_judged_with_the_bytes_of_the_next(self):
        text = b"f:2:0\n 1: 1 -:1 1a:1\n 2: -:1\n  1: 1\n"
        self.assertEqual(self.convert(text), text)

    def test_text_that_is_cut_anywhere_never_gives_another_number(self):
        text = b"f:1250:31\n 1: 120 g:110\n 2: h:1130\n  1: 1000\n  2: 130\n  !CFGChecksum: 77\n !CFGChecksum: 55\n"
        numbers, passed = set(re.findall(rb"\d+", text)), []
        for size in range(1, len(text)):
            done = support.sprof42("convert", "-", "--to", "text", stdin=text[:size])
            if not done.returncode:
                self.assertLessEqual(set(re.findall(rb"\d+", done.stdout)), numbers, size)
                passed.append(text[:size])
        self.assertEqual([cut[-6:] for cut in passed if cut[-1:].isdigit()], [b"2: 130"])

    def test_an_end_that_is_no_number_needs_no_newline(self):
        for end in " ", " !Flat", "# week 2", " 1: vtables A:1 ":
            self.assertEqual(self.rules(0, "-", stdin=f"f:9:0\n 1: 1\n{end}".encode())["TEXT-FINAL-NEWLINE"], "warning")

    def test_a_gcc_file_may_end_anywhere_in_its_working_set(self):
        body = self.convert(EXAMPLE, "gcov2")[:-8 - 128 * 12]
        for length, size, whole in (4, 4, True), (1, 4, True), (0, 0, True), (9, 4, False), (384, 384, False):
            data = body + struct.pack("<II", 0xaf000000, length) + bytes(size)
            self.assertEqual("GCOV-CUT" in self.rules(int(not whole), "-", stdin=data), not whole)
            self.assertEqual(self.convert(data), EXAMPLE)
        self.assertEqual(self.convert(body + b"\0\0"), EXAMPLE)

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
        self.assertTrue(output.startswith("main:200:2\n 1: 20\n"))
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


if __name__ == "__main__":
    support.main()
