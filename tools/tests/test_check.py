"""The verdicts, gates, rule selection and limits of `check`."""
import json

import cli
import support
from cli import CASES, CLEAN, EXAMPLE, EXAMPLE_102

BOM, TABS = CASES / "text/bom.prof", CASES / "text/tabs.prof"
V105, UNKNOWN_SECTION = CASES / "binary/ext-v105.afdo", CASES / "binary/ext-unknown-section.afdo"
UNSORTED = b"f:9:0\n 1: 9 a:1 b:8\n"


class Verdicts(cli.Case):
    def test_verdict_line(self):
        self.assertEqual(self.exits(0, "check", CLEAN), (f"{CLEAN}: conforms (text, 3 functions)\n", ""))
        lines = self.exits(0, "check", "-", stdin=EXAMPLE_102)[0].splitlines()
        self.assertRegex(lines[0], r"^-:0x10: note: .* \[ORDER-NAMES\]$")
        self.assertRegex(lines[1], r"^-: conforms \(raw binary 102, 2 functions, \d notes?\)$")

    def test_the_verdict_line_says_where_the_options_disagree(self):
        for status, words, end in (
                (1, [BOM], r"nonconforming \(text, \d functions?, 1 error\)"),
                (0, [BOM, "--ignore=invalid"], r"nonconforming \(text, \d functions?\), but passes the selected rules"),
                (3, [CLEAN, "--max-input=1"], r"unsupported \(unknown format, 1 unsupported part\)")):
            self.assertRegex(self.exits(status, "check", *words)[0], f": {end}\n$")

    def test_a_fix_follows_the_first_of_its_findings_in_each_file(self):
        twice = self.file("twice", "f:9:0\n 1: 1\n 1: 1\n 1: 1\n")
        lines = self.exits(1, "check", twice, twice)[0].splitlines()
        self.assertEqual([line.startswith("  fix: ") for line in lines], [False, True, False, False] * 2)

    def test_a_finding_has_place_function_rule_and_fix(self):
        lines = self.exits(1, "check", "-", stdin=b"f:9:0\n 1: g:9\n  70000: 9\n")[0].splitlines()
        self.assertRegex(lines[0], r"^-:3:3: error: in f:1 > g: .*70000.* \[LINE-RANGE\]$")
        self.assertEqual(lines[1], "  fix: Store offsets modulo 65536.")

    def test_every_file_gets_a_verdict_and_the_worst_status_wins(self):
        absent = self.tmp / "absent"
        verdicts = {CLEAN: "conforms", TABS: "nonconforming", V105: "unsupported", absent: "unreadable",
                    self.tmp: "unreadable"}
        for status, paths in ((3, [V105, CLEAN]), (1, [V105, TABS, CLEAN]), (1, [TABS, V105]),
                              (2, [TABS, absent, V105, self.tmp, CLEAN])):
            files = json.loads(self.exits(status, "check", "--report=json", *paths)[0])["files"]
            self.assertEqual([(item["path"], item["verdict"], item["passed"]) for item in files],
                             [(str(path), verdicts[path], path == CLEAN) for path in paths])
        self.assertIn("unreadable (No such file or directory)", self.exits(2, "check", absent)[0])

    def test_standard_input_is_read_once(self):
        self.assertRegex(self.exits(2, "check", "-", "-", stdin=EXAMPLE)[0], "conforms.*\n.*unreadable.*only once")

    def test_repeats_fold(self):
        profile = b"f:9:0\n" + b" 1: 1\n" * 9
        for options, counts in (([], [1, 1, 1, 5]), (["--max-repeats", 1], [1, 7]), (["--max-repeats", 99], [1] * 8)):
            self.assertEqual([item["count"] for item in self.report(1, "-", *options, stdin=profile)["findings"]],
                             counts)
        self.assertRegex(self.exits(1, "check", "-", stdin=profile)[0], r"and 4 more like it.*\n.*8 errors")


class Selection(cli.Case):
    def test_strict_fails_what_is_not_canonical_and_keeps_the_verdict(self):
        self.assertEqual(self.rules(0, "-", stdin=UNSORTED), {"ORDER-TARGETS": "note"})
        self.assertEqual(self.rules(1, "-", "--strict", stdin=UNSORTED), {"ORDER-TARGETS": "error"})
        self.assertRegex(self.exits(1, "check", "-", "--strict", stdin=UNSORTED)[0], "conforms .*but fails")
        self.assertEqual(self.rules(0, "-", "--strict", "--ignore", "ORDER-TARGETS", stdin=UNSORTED), {})
        self.assertEqual(self.rules(0, CASES / "text/count-above-32-bits.prof", "--strict"), {"COUNT-WIDE": "note"})

    def test_ignore_passes_a_file_that_still_does_not_conform(self):
        for ignored in ("TEXT-BOM", "invalid", "DUP-RECORD,text-bom"):
            result = self.report(0, BOM, "--ignore", ignored)
            self.assertEqual((result["verdict"], result["passed"], result["findings"]), ("nonconforming", True, []))

    def test_a_rule_overrides_its_class(self):
        zero = self.file("zero.prof", "f:0:0\n 1: 1\n")
        self.assertEqual(self.rules(1, zero, "--error", "TOTAL-ZERO", "--ignore", "suspicious"),
                         {"TOTAL-ZERO": "error"})
        self.assertEqual(self.rules(0, zero, "--ignore", "TOTAL-ZERO", "--error", "suspicious"), {})
        self.assertEqual(self.rules(1, zero, "--error", "suspicious", "--only", "TOTAL-ZERO"), {"TOTAL-ZERO": "error"})

    def test_only(self):
        both = b"\xef\xbb\xbf" + UNSORTED
        self.assertEqual(self.rules(0, "-", "--only", "non-canonical", stdin=both), {"ORDER-TARGETS": "note"})
        self.assertEqual(self.rules(1, "-", "--only", "TEXT-BOM", stdin=both), {"TEXT-BOM": "error"})

    def test_only_never_passes_what_was_not_judged_or_was_demanded(self):
        self.assertIn("TEXT-TAB", self.rules(1, TABS, "--only", "TEXT-BOM"))
        self.assertIn("FILE-VERSION", self.rules(3, V105, "--only", "TEXT-BOM"))
        self.assertIn("GATE-FUNCTIONS", self.rules(1, CLEAN, "--only", "TEXT-BOM", "--min-functions", 4))
        self.assertIn("PORT-FORMAT", self.rules(1, CLEAN, "--only", "TEXT-BOM", "--for", "gcc-12"))

    def test_unsupported_may_be_regraded(self):
        self.assertEqual(self.report(1, V105, "--error", "unsupported")["verdict"], "unsupported")
        self.assertEqual(self.report(0, V105, "--ignore", "unsupported")["verdict"], "unsupported")

    def test_a_demand_that_was_never_tried_does_not_pass(self):
        self.report(0, UNKNOWN_SECTION, "--ignore", "unsupported")
        for demand in (("--min-functions", 1), ("--min-samples", 1), ("--format", "ext103"), ("--for", "llvm-22"),
                       ("--symbols", self.file("symbols", "f\n"))):
            report = self.report(3, UNKNOWN_SECTION, "--ignore", "unsupported,portability", *demand)
            self.assertFalse({"functions", "match"} & set(report), demand)

    def test_the_later_choice_holds_except_that_only_keeps_an_error(self):
        both = UNSORTED + b"g:0:0\n 1: 1\n"
        for words, zero, order in (("--ignore Z --only Z", "warning", None), ("--error Z --only Z", "error", None),
                                   ("--error Z --ignore Z", None, "note"), ("--ignore Z --error Z", "error", "note"),
                                   ("--only Z --ignore TEXT-BOM", "warning", None)):
            rules = self.rules(zero == "error", "-", *words.replace("Z", "TOTAL-ZERO").split(), stdin=both)
            self.assertEqual((rules.get("TOTAL-ZERO"), rules.get("ORDER-TARGETS")), (zero, order), words)


class Gates(cli.Case):
    def test_floors_hold_at_the_boundary(self):
        for option, value, rule in (("--min-functions", 2, "GATE-FUNCTIONS"), ("--min-samples", 115, "GATE-SAMPLES")):
            self.assertEqual(self.rules(0, "-", option, value, stdin=EXAMPLE), {})
            self.assertEqual(self.rules(1, "-", option, value + 1, stdin=EXAMPLE), {rule: "error"})

    def test_format(self):
        self.report(0, "-", "--format", "text,raw102", stdin=EXAMPLE_102)
        self.assertIn("the format is raw102, expected raw103 or ext103",
                      self.exits(1, "check", "-", "--format", "raw103", "--format", "ext103", stdin=EXAMPLE_102)[0])

    def test_format_is_judged_past_a_limit_only_if_it_was_seen(self):
        deep = b"f:1:1\n 1: g:1\n  1: h:1\n"
        for limit, status, rules in (("--max-depth", 1, {"LIMIT-DEPTH", "GATE-FORMAT"}),
                                     ("--max-input", 3, {"LIMIT-INPUT"})):
            self.assertEqual(set(self.rules(status, "-", "--format", "raw103", limit, 1, stdin=deep)), rules)

    def test_for(self):
        self.report(0, "-", "--for", "llvm-3.8", stdin=EXAMPLE_102)
        self.assertEqual(self.report(1, "-", "--for", "llvm-22", stdin=EXAMPLE_102)["verdict"], "conforms")
        self.assertIn("never run", self.exits(3, "check", CLEAN, "--for", "llvm-99")[1])

    def test_limits_hold_at_the_boundary_in_every_subcommand(self):
        path = self.file("deep.prof", "outer:9:0\n 1: g:9\n  1: h:9\n   1: 9\n")
        commands = (["check"], ["info"], ["show"], ["diff", path], ["convert", "--to=text"], ["merge", "--to=text"])
        for option, value in (("input", path.stat().st_size), ("depth", 2), ("name", 5)):
            for command in commands:
                self.exits(0, *command, path, f"--max-{option}", value)
                self.assertIn(f"LIMIT-{option.upper()}",
                              "".join(self.exits(3, *command, path, f"--max-{option}", value - 1)))
        packed = self.convert(path, "ext103", "--compress")
        self.report(0, "-", "--max-inflated", "1K", stdin=packed)
        self.assertIn("LIMIT-INFLATED", self.rules(3, "-", "--max-inflated", 20, stdin=packed))

    def test_oversized_input_is_refused_unread(self):
        with open(self.tmp / "sparse", "wb") as sparse:
            sparse.truncate(6 << 30)
        self.assertEqual(self.rules(3, sparse.name), {"LIMIT-INPUT": "unsupported"})
        self.assertEqual(self.rules(3, "/dev/zero", "--max-input", "1M"), {"LIMIT-INPUT": "unsupported"})


class Usage(cli.Case):
    def test_wrong_usage_is_named(self):
        for words, cause in (
            ("", "usage:"), ("chek F", "unknown command 'chek'"), ("check", "at least one FILE"),
            ("check F --bogus", "unknown option --bogus"), ("check F -x", "unknown option -x"),
            ("check F --format", "--format needs a value"), ("check F --strict=no", "--strict takes no value"),
            ("check F --ignore NO-SUCH", "unknown rule"), ("check F --only TEXT-BOM,", "unknown rule"),
            ("check F --ignore TEXT-TAB", "cannot ignore"), ("check F --ignore malformed", "cannot ignore"),
            ("check F --format raw", "raw101, raw102"), ("check F --report xml", "text, json, junit, github"),
            ("check F --for clang", "llvm-N or gcc-N"), ("check F --for llvm-21 --for llvm-22", "only once"),
            ("check F --min-samples -1", "whole number"), ("check F --min-samples 1e3", "whole number"),
            ("check F --min-samples 18446744073709551616", "whole number"), ("check F --max-depth 0", "from 1"),
            ("check F --max-name 4G", "4294967295"), ("check F --max-input 1KK", "such as"),
            ("check F --min-match 50", "needs --binary"), ("check F --symbols F --binary F", "give one"),
            ("check F --symbols F --min-match 101", "percentage"), ("check F --symbols F --min-match nan", "percent"),
            ("check F --binary F --symbols F", "give one"), ("check F --symbols F --symbols F", "give one"),
            ("check F --min-usable 50", "--min-usable needs"), ("check F --remap F", "--remap needs"),
            ("check F --remap F --remap F", "only once"), ("check F --symbols F --by-function", "--by-function needs"),
            ("check F --debug-dir F", "--debug-dir needs"), ("check F --addresses code", "--addresses needs"),
            ("check F --samples F", "needs one --binary"), ("check F --binary F --debug-dir F", "Not a directory"),
            ("check F --binary F --samples F --addresses code", "not an ELF file"),
            ("convert F", "--to FORMAT"), ("convert F F --to text", "unexpected argument"),
            ("convert F --to compact", "cannot write the format"), ("convert F --to raw103 --md5", "need --to ext103"),
            ("merge --to text", "at least one input"), ("merge --to text --weighted-input 0,x", "weight 0"),
            ("merge --to text --weighted-input x", "a comma"), ("diff F", "two files"),
            ("diff F F --ignore heads", "totals"), ("show F --top 0", "from 1"), ("rules NO-SUCH", "unknown rule"),
        ):
            with self.subTest(words):
                output, errors = self.exits(2, *[CLEAN if word == "F" else word for word in words.split()])
                self.assertIn(cause, errors)
                self.assertEqual(output, "")


if __name__ == "__main__":
    support.main()
