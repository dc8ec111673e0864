"""The gate that needs no option, and what the report says beside it."""
import json

import jsonschema

import support
import fitting
from fitting import LINES, PROBES, RIGHT, build


def work(usable, lost):
    return f"work:1000:1\n 1: {usable}\n 700: {lost}\n"


class Defaults(fitting.Case):
    def setUp(self):
        super().setUp()
        self.app = build("clang-22", *LINES)

    def errors(self, profile, *options, status=1):
        rules = self.rules(status, "-", *options, stdin=profile.encode())
        return {rule for rule, severity in rules.items() if severity in ("error", "unsupported")}

    def test_the_floor(self):
        self.assertEqual(self.gate(work(850, 150), self.app).usable, 85)
        self.assertEqual(self.errors(work(849, 151), "--binary", self.app), {"GATE-USABLE"})
        self.gate(work(500, 500), self.app, "--min-usable", 50)
        self.gate(work(0, 1000), self.app, "--min-usable", 0)
        self.gate("work:0:0\n", self.app, status=1)

    def test_a_named_mistake(self):
        self.gate("work:951:1\n 1: 951\nlast:0:1\n 1: 49\n", self.app)
        costly = "work:950:1\n 1: 950\nlast:0:1\n 1: 50\n"
        result = self.gate(costly, self.app, status=1)
        self.assertIn("FIT-TOTAL-ZERO costs 5.00%", result.warnings["GATE-CAUSE"])
        self.assertIn("the loss is the producer's", result.warnings["FIT-TOTAL-ZERO"])
        self.gate(costly, self.app, "--min-usable", 85)
        self.gate(costly, self.app, "--ignore", "FIT-TOTAL-ZERO")

    def test_counts_at_the_wrong_code_are_a_cost(self):
        source = "volatile int a, b;\nvoid f(int n) {\n a = 1;\n for (; a; b++) a--;\n}"
        result = self.gate("f:1000:1\n 2.2: 999\n 2.6: 1\n", build("clang-22", *LINES, "-c", source=source), status=1)
        self.assertEqual(result.usable, 99.9)
        self.assertIn("99.90% go to the wrong code", result.warnings["FIT-DISC-ENCODED"])

    def test_dropped_discriminators_with_which_no_record_misses(self):
        source = "volatile int a, b;\nvoid f(void) { a = 0;\n" + " for (b = 0; a; b++) a--;\n" * 3 + "}"
        app, sampled = build("clang-22", *LINES, "-c", source=source), "f:999:1\n 0: 100\n 1: 100\n 2: 100\n"
        self.gate(sampled, app)
        self.gate(sampled + " 3: 100\n 3.1: 100\n", app)
        result = self.gate(sampled + " 3: 100\n", app, status=1)
        self.assertIn("FIT-DISC-DROPPED costs 75", result.warnings["GATE-CAUSE"])

    def test_min_match_takes_over_only_the_missing_functions(self):
        self.gate(work(600, 0) + "gone:1000:1\n 1: 600\n", self.app, "--min-match", 50)
        self.gate(work(0, 600), self.app, "--min-match", 50, status=1)
        self.gate(work(0, 600), build("clang-22"), "--min-match", 50)

    def test_a_negligible_share_never_fails(self):
        for small in "gone:9:1\n 1: 9\n", "mix:0:1\n 1: 9\n":
            self.gate(RIGHT + small, self.app, "--error", "suspicious")
            self.gate(RIGHT + small.replace("9", "11"), self.app, "--error", "suspicious", status=1)
            self.gate(RIGHT + small, self.app, "--error", "MATCH-MISSING,TOTAL-ZERO", status=1)

    def test_the_compiler_comes_from_the_program(self):
        gcc = build("gcc-12", "-g")
        for app, options, chosen in ((self.app, (), ["llvm-22", "program"]), (gcc, (), ["gcc-12", "program"]),
                                     (build("clang-22", *PROBES[1:]), (), ["llvm-22", "program"]),
                                     (self.app, ("--for", "llvm-14"), ["llvm-14", "option"])):
            usable = self.fit(RIGHT, app, *options).report["usable"]
            self.assertEqual([usable["compiler"], usable["compiler_from"]], chosen)
        self.assertEqual(self.errors(RIGHT, "--binary", gcc), {"PORT-FORMAT"})
        self.gate(self.convert(RIGHT.encode(), "gcov2"), gcc)
        self.gate(self.convert(RIGHT.encode(), "gcov2"), self.app, status=1)

    def test_the_compiler_of_the_hot_code_counts(self):
        library = build("gcc-12", "-g", "-c", source="volatile int a;\nvoid plain(void) {\n a = 1;\n}")
        for count, compiler in (9, "llvm-22"), (9000, "gcc-12"):
            result = self.fit(RIGHT + f"plain:{count}:1\n 1: {count}\n", self.app, "--binary", library)
            self.assertEqual(result.report["usable"]["compiler"], compiler)

    def test_a_release_that_was_never_measured(self):
        future = self.file("future", self.app.read_bytes().replace(b"clang version 22", b"clang version 99"))
        self.assertIn("does not name a compiler", self.gate(RIGHT, future, status=3).warnings["MATCH-UNKNOWN"])
        self.gate(RIGHT, future, "--for", "llvm-22")
        self.gate(work(0, 100), future, status=1)

    def test_what_cannot_be_known(self):
        result = self.gate(RIGHT, build("clang-22", "-gline-tables-only"), status=3)
        self.assertIn("-fdebug-info-for-profiling", result.warnings["MATCH-UNKNOWN"])

    def test_a_list_of_symbols(self):
        symbols = self.file("symbols", "work\n")
        self.errors("work:85:1\ngone:15:1\n", "--symbols", symbols, status=0)
        self.assertEqual(self.errors("work:84:1\ngone:16:1\n", "--symbols", symbols), {"GATE-MATCH"})

    def test_names_that_are_never_looked_up(self):
        profile = "f:{0}:1\n 1: {0}\ng.cfi:{1}:1\n 1: {1}\n"
        self.errors(profile.format(951, 49), "--for", "llvm-22", status=0)
        self.assertEqual(self.errors(profile.format(950, 50), "--for", "llvm-22"), {"GATE-CAUSE"})
        self.errors(profile.format(950, 50), "--for", "llvm-22", "--ignore", "PORT-LOOKUP", status=0)
        self.errors(profile.format(950, 50), "--for", "llvm-4", status=0)


class Checksums(fitting.Case):
    SOURCE = "volatile int v;\n" + "".join(f"void f{n}(void) {{ v = {n}; }}\n" for n in range(50))
    OTHERS = "extern volatile int v;\n" + "".join(f"void f{n}(void) {{ v = {n}; }}\n" for n in range(50, 850))

    def profile(self, stale):
        return "".join(f"f{n}:1000:1000\n 1: 1000\n !CFGChecksum: {7 if n in stale else 2**32 - 1}\n"
                       for n in range(850))

    def test_stale_functions_that_stop_the_build(self):
        """cases/verdict/stale-probes-stop-build has clang confirm these numbers."""
        others = ("--binary", build("clang-22", *PROBES, "-O0", "-c", source=self.OTHERS, name="others.c"))
        app = build("clang-22", *PROBES, "-c", source=self.SOURCE)
        self.gate(self.profile(range(39)), app, *others)
        self.gate(self.profile(range(40)), app, *others, "--for", "llvm-18")
        self.gate(self.profile(range(40)), app, *others, "--min-usable", 0)
        self.assertRegex(self.gate(self.profile(range(40)), app, *others, status=1).warnings["GATE-BUILD"],
                         "40 of the 50 hot functions of .*app.c")
        self.gate(self.profile(range(40)), build("clang-22", *PROBES[1:], "-c", source=self.SOURCE), *others, status=3)

    def test_descriptors_that_were_removed(self):
        whole = build("clang-22", *PROBES, "-shared", "-fPIC", source=self.SOURCE)
        self.ok("objcopy", "-R", ".pseudo_probe_desc", whole, self.tmp / "app")
        result = self.gate("f1:1000:1\n 1: 1000\n !CFGChecksum: 7\n", self.tmp / "app", status=3)
        self.assertIn("lacks the checksums", result.warnings["MATCH-UNKNOWN"])


class Reports(fitting.Case):
    def setUp(self):
        super().setUp()
        self.app = build("clang-22", *LINES)

    def test_each_function(self):
        profile = RIGHT.replace("   3: 100", "   700: 100").replace("last:50", "last:0") + "gone:9:1\n 1: 9\n"
        words = ("check", "-", "--binary", self.app, "--by-function")
        report = json.loads(self.exits(1, *words, "--report", "json", stdin=profile.encode())[0])
        jsonschema.validate(report, json.loads((support.ROOT / "share/check-report.schema.json").read_text()))
        self.assertEqual({item["function"]: (item["count"], item["percent"], item["cause"])
                          for item in report["files"][0]["usable"]["by_function"]},
                         {"work": ("400", 100, None), "mix": ("300", 66.66, "FIT-UNEXPLAINED"),
                          "step": ("200", 100, None), "other": ("50", 100, None),
                          "last": ("50", 0, "FIT-TOTAL-ZERO"), "gone": ("9", 0, "MATCH-MISSING")})
        for form in "text", "junit", "github":
            self.assertRegex(self.exits(1, *words, "--report", form, stdin=profile.encode())[0],
                             r"function mix: count 300, 66.66%(25)? usable, 0.00%(25)? unknown \[FIT-UNEXPLAINED\]")

    def test_why_a_profile_is_empty(self):
        self.assertIn("FIT-FEW-SAMPLES", self.rules(0, "-", "--binary", self.app, stdin=b"work:99:1\n 1: 99\n"))
        self.assertNotIn("FIT-FEW-SAMPLES", self.rules(0, "-", "--binary", self.app, stdin=b"work:99:1\n 1: 100\n"))
        self.assertIn("FIT-START-UP", self.fit(work(10, 0) + "_dl_relocate_object:90:1\n 1: 90\n", self.app).warnings)
        self.assertNotIn("FIT-START-UP", self.fit(work(11, 0) + "_start:89:1\n 1: 89\n", self.app).warnings)

    def test_remapping(self):
        old = RIGHT.replace("work", "toil").replace("mix", "stir")
        self.gate(old, self.app, status=1)
        self.assertEqual(self.gate(old, self.app, "--remap", self.file("map", "toil work\nstir mix\n")).usable, 100)
        self.assertEqual(self.gate(old, self.app, "--remap", self.file("map", "toil work\n"), status=1).usable, 70)
        self.exits(2, "check", "-", "--binary", self.app, "--remap", self.tmp / "absent", stdin=old.encode())

    def test_a_context_under_a_wrong_caller_is_usable_and_gets_a_warning(self):
        result = self.gate("[work:700 @ other]:900:0\n 1: 900\n", self.app)
        self.assertEqual(result.usable, 100)
        self.assertIn("still gives 100.00% to the last function", result.warnings["FIT-UNEXPLAINED"])

    def test_hundreds_of_inlinees_on_one_line(self):
        names = [f"f{n}" for n in range(200)]
        source = ("volatile int a;\n" + "".join(f"static void {name}(void) {{ a++; }}\n" for name in names)
                  + "void absent(void) { a--; }\nvoid all(void) {\n" + "".join(f"{name}();" for name in names) + "\n}")
        profile = "all:9:1\n" + "".join(f" 1: {name}:1\n  0: 1\n" for name in names) + " 1: absent:1\n  0: 50\n"
        self.assertEqual(self.fit(profile, build("gcc-12", "-g", "-c", source=source)).usable, 80)

    def test_rust_names(self):
        """C functions stand in for them. cases/verdict has rustc itself."""
        legacy, v0 = "_ZN5churn5churn17h{}E", "_RNvCs{}_5churn5weighB{}_"
        dotted = "_ZN{}_$LT$a..{}$GT$3run17h0123456789abcdefE"
        names = [legacy.format("0" * 16), v0.format("a" * 11, "e"), dotted.format(13, "B"), dotted.format(13, "C")]
        app = build("clang-22", *LINES, "-c", source="".join(
            f'void f{n}(int *) asm("{name}");\nvoid f{n}(int *p) {{\n*p = {n}; }}\n' for n, name in enumerate(names)))
        for name, rule, fix in ((legacy.format("f" * 16), "FIT-RUST-HASH", "-Cmetadata"),
                                (v0.format("b" * 10, "d"), "FIT-RUST-HASH", "-Cmetadata"),
                                (names[2], "FIT-SUFFIX", "symbol-mangling-version=v0"),
                                (names[2].partition(".")[0], "FIT-COMPILER", "No name in the profile helps")):
            findings = self.gate(f"{name}:900:1\n 1: 900\n", app, status=1).report["findings"]
            self.assertIn(fix, {item["rule"]: item["fix"] for item in findings}[rule])


if __name__ == "__main__":
    support.main()
