"""The usable share, and the cause that is named for each mistake."""
import re
from unittest import mock

import support
import fitting
from fitting import LINES, PROBES, RIGHT, SOURCE, build
from peers import gcovfile, meaning

STARTS = {"mix": 21, "step": 26, "other": 31, "work": 35, "last": 48}
# RIGHT with line numbers in place of offsets.
ABSOLUTE = """\
work:900:10
 36: 100
 39: 100
 40: 100
 45: 100
 43: step:500
  27: 100
  28: 100
  29: mix:300
   22: 200
   24: 100
other:50:10
 32: 50
last:50:10
 49: 50
"""
WITHOUT_STEP = RIGHT[:RIGHT.index(" 8: step")] + "{}" + RIGHT[RIGHT.index("other"):]


def shifted(text, by):
    return re.sub(r"(?m)^( +)(\d+):", lambda found: f"{found[1]}{int(found[2]) + by}:", text)


class Lines(fitting.Case):
    def setUp(self):
        super().setUp()
        self.app = build("clang-22", *LINES)

    def test_right_profiles(self):
        self.fits(RIGHT, self.app)
        self.fits(self.convert(RIGHT.encode(), "ext103", "--md5"), self.app, "--for", "llvm-22")
        self.fits("mix:9:1\n 1: 9\nstep:9:1\n 3: 9\n", self.app)  # flattened
        self.fits("work:9:1\n 5: other:9\n  1: 9\n", self.app)  # from a build that inlined this call
        self.fits("[main:0 @ work:8 @ step]:9:0\n 1: 9\n[work:5 @ other]:9:0\n 1: 9\n", self.app)

    def test_the_share_is_of_record_counts_and_gates_at_the_boundary(self):
        profile = "work:5:1\n 1: 999\n 2: 1\n"
        self.assertEqual(self.fit(profile, self.app, "--min-usable", 99.9)[:3], (99.9, 100, {}))
        failed = self.fit(profile, self.app, "--min-usable", 99.91, status=1)
        self.assertIn("work:2 (app.c:37, count 1)", failed.warnings["FIT-UNEXPLAINED"])
        most = 2**64 - 1
        self.assertEqual(self.fit(f"work:5:1\n 1: {most}\n 2: {most}\n 4: {most}\n 5: {most}\n", self.app).usable, 75)
        self.fit("work:0:0\n", self.app, "--min-usable", 1, status=1)
        self.fit(profile, self.app, "--min-usable", 100, "--only", "TEXT-BOM", status=1)

    def test_each_step_of_a_path_counts(self):
        for wrong, usable in ((RIGHT.replace("3: mix", "2: mix"), 70), (RIGHT.replace("8: step", "8: last"), 50)):
            self.assertEqual(self.fit(wrong, self.app)[:2], (usable, 100))

    def test_an_inlinee_that_does_not_exist_is_missing_once(self):
        self.assertEqual(self.fit(RIGHT.replace("mix", "max"), self.app)[:2], (70, 70))
        self.assertEqual(self.fit(RIGHT.replace("mix", "max").replace("step", "stop"), self.app)[:2], (50, 50))

    def test_source_line_0_is_left_out(self):
        self.fits(f"work:9:1\n 1: 130\n {65536 - 35}: 8\n {65536 - 35}: mix:5\n  1: 5\n", self.app)
        source = "int f(int n, volatile int *p) {\nif (n)\n*p = 1, p[1] = 4;\nelse\np[2] = 3, p[1] = 4;\nreturn n;\n}"
        moved = build("clang-22", *LINES, "-shared", "-fPIC", source="\n" * 50 + source)
        self.fits("f:9:1\n 1: 80\n 65535: 8\n", moved)
        self.fits(f"f:9:1\n 1: 80\n {65536 - 51}: 40\n", moved)
        self.assertEqual(self.fit("f:9:1\n 1: 1\n 65534: 1\n 65535: 2\n", moved).usable, 25)
        # Beyond a tenth of the rest, or a half where the program confirms the line, it is lost.
        self.assertIn("seem so", self.cause("f:9:1\n 1: 80\n 65535: 28\n", moved, 80, "FIT-UNEXPLAINED"))
        self.cause(f"f:9:1\n 1: 80\n {65536 - 51}: 60\n", moved, 80, "FIT-UNEXPLAINED")
        self.cause(f"f:9:1\n 1: 80\n {65536 - 51}: absent:20\n  1: 20\n", moved, 80, "FIT-UNEXPLAINED")

    def test_absolute_lines(self):
        message = self.cause(ABSOLUTE, self.app, 0, "FIT-ABSOLUTE-LINES")
        self.assertRegex(message, r"^100.00% .* hottest: work:43 > step \(app.c:43, count 200\), other:32 \(app.c:32,")

    def test_a_wrong_start_line(self):
        late = shifted(RIGHT, 20)
        self.assertIn("(app.c:43, offset -20,", self.cause(late, self.app, 0, "FIT-START-LINE"))

    def test_an_explanation_may_cost_a_little_of_what_it_gains(self):
        self.cause(ABSOLUTE + "mix:10:1\n 1: 10\n", self.app, 0.99, "FIT-ABSOLUTE-LINES")

    def test_lines_added_within_one_function(self):
        edited = build("clang-22", *LINES, source=SOURCE.replace("    sink = step", "\n" * 6 + "    sink = step"))
        self.assertRegex(self.cause(RIGHT, edited, 40, "FIT-SOURCE-MOVED"), r"^60.00%.*work:8 > step \(app.c:49, off")
        self.fits(RIGHT, build("clang-22", *LINES, source="\n" * 9 + SOURCE))

    def test_inline_stacks(self):
        backwards = ("step:200:1\n 1: work:100\n  8: 100\n 2: work:100\n  8: 100\n"
                     "mix:300:1\n 1: step:200\n  3: work:200\n   8: 200\n 3: step:100\n  3: work:100\n   8: 100\n")
        self.cause(WITHOUT_STEP.format(backwards), self.app, 50, "FIT-STACK-REVERSED")
        from_the_start_of_work = " 65528: 100\n 65529: 100\n 65523: 200\n 65525: 100\n"
        self.cause(WITHOUT_STEP.format(from_the_start_of_work), self.app, 50, "FIT-STACK-IGNORED")
        self.assertIn("work:3 > step (app.c:43", self.cause(
            RIGHT.replace("8: step", "3: step").replace("3: mix", "1: mix"), self.app, 50, "FIT-CALLEE-LINE"))

    def test_discriminators(self):
        source = "volatile int a, b;\nvoid f(int n) {\n a = 1;\n for (; a; b++) a--;\n n ? a++ : (b = a * b);\n}"
        app = build("clang-22", *LINES, "-shared", "-fPIC", source=source)
        self.fits("f:9:1\n 1: 1\n 2.1: 1\n 2.2: 1\n 2.3: 1\n 3.2: 1\n", app)
        self.cause("f:9:1\n 1: 1\n 2.4: 1\n 2.6: 1\n 3.4: 1\n", app, 25, "FIT-DISC-ENCODED")
        # The hot record's encoded 1 is another block's 2, and only a cold one misses.
        self.assertEqual(self.fit("f:9:1\n 2.2: 999\n 2.6: 1\n", app)[::2], (99.9, {"FIT-DISC-ENCODED": mock.ANY}))
        source = "volatile int a;\nstatic void g(void) { a++; }\nvoid f(void) {\n if (a) g();\n}"
        app = build("clang-22", *LINES, "-c", source=source)
        self.fits("f:9:1\n 1: 1\n 1.1: g:3\n  0: 3\n", app)
        self.cause("f:9:1\n 1: 1\n 1: g:3\n  0: 3\n", app, 25, "FIT-DISC-DROPPED")

    def test_flow_sensitive_bits_need_the_flag(self):
        app, profile = build("clang-22", *LINES, "-mllvm", "-enable-fs-discriminator"), b"work:9:1\n 1.5120: 9\n"
        self.fits(self.convert(profile, "ext103", "--fs"), app)
        self.cause(profile, app, 0, "FIT-DISC-FLAG")

    def test_two_mistakes_get_a_warning_each(self):
        both = ABSOLUTE.replace("other:50", "other:0")
        self.assertRegex(self.cause(both, self.app, 0, "FIT-TOTAL-ZERO", also=("FIT-ABSOLUTE-LINES",)), "^5.00%")

    def test_a_warning_has_its_three_hottest_examples_and_no_more(self):
        profile = "".join(f"{name}:9:1\n {STARTS[name] + 1}: {count}\n"
                          for name, count in (("work", 1), ("mix", 4), ("step", 2), ("other", 5), ("last", 3)))
        message = self.cause(profile, self.app, 0, "FIT-ABSOLUTE-LINES")
        self.assertEqual(re.findall(r"(\w+):\d+ \(app.c", message), ["other", "mix", "last"])

    def test_an_inlinee_that_this_build_only_calls_is_unknown(self):
        source = "void elsewhere(int);\nvolatile int a;\nvoid f(void) {\n elsewhere(1);\n a = 1;\n}"
        app = build("clang-22", "-g", "-fdebug-info-for-profiling", "-shared", "-fPIC", source=source)
        self.undecided("f:9:1\n 1: elsewhere:9\n  1: 9\n", app, "no debug information for some")
        self.assertEqual(self.fit("f:9:1\n 1: nowhere:9\n  1: 9\n", app).usable, 0)

    def test_no_cause_is_invented(self):
        self.cause("work:9:1\n 1: 4\n 300: 1\n 451: 1\n 777: 1\n 913: 1\n", self.app, 50, "FIT-UNEXPLAINED")

    def test_builds_without_the_profiling_flag(self):
        tables = build("clang-22", "-gline-tables-only")
        self.undecided(RIGHT, tables, "no start lines")
        self.cause(ABSOLUTE, tables, 0, "FIT-BUILD")
        self.fits(RIGHT, build("clang-22", "-g"))
        self.undecided("work:9:1\n 4.1: 9\n", build("clang-22", "-g"), "no discriminators")


class Names(fitting.Case):
    CPLUSPLUS = "#define mix mix_it\nnamespace ns {\n" + SOURCE[2:].replace("static ", "").replace(
        "int main", "}\nusing namespace ns; int main")
    MANGLED = re.sub(r"[a-z_]{3,}", lambda name: f"_ZN2ns{len(name[0])}{name[0]}Ei", RIGHT.replace("mix", "mix_it"))

    def setUp(self):
        super().setUp()
        self.app = build("clang++-22", *LINES, source=self.CPLUSPLUS, name="app.cc")

    def test_short_and_demangled_inlinees(self):
        self.fits(self.MANGLED, self.app)
        for name in ("mix_it", "ns::mix_it(int)", "int ns::mix_it<std::pair<int, int> >(int) const"):
            profile = self.MANGLED.replace("_ZN2ns6mix_itEi", name)
            self.assertIn("the program has _ZN2ns6mix_itEi", self.cause(profile, self.app, 70, "FIT-INLINEE-NAME"))

    def test_a_changed_signature(self):
        self.assertIn("(app.cc:35, the program has _ZN2ns4workEi", self.cause(
            self.MANGLED.replace("workEi", "workEPKcl"), self.app, 10, "FIT-SIGNATURE", also=("MATCH-MISSING",)))
        self.cause(self.MANGLED.replace("mix_itEi", "mix_itEl"), self.app, 70, "FIT-SIGNATURE")
        self.cause(self.MANGLED.replace("4workEi", "5worksEi"), self.app, 10, "MATCH-MISSING")

    def test_of_many_longer_signatures_the_first_is_named(self):
        source = "".join(f"int f(int{', long' * n}) {{ return {n}; }}\n" for n in range(1, 21))
        app = build("clang++-22", *LINES, "-c", source=source, name="app.cc")
        self.assertRegex(self.cause("_Z1fi:9:1\n 0: 9\n", app, 0, "FIT-SIGNATURE", also=("MATCH-MISSING",)),
                         r"the program has _Z1fil\b")

    def test_a_mangled_inlinee_that_does_not_exist_is_missing(self):
        self.assertEqual(self.fit(self.MANGLED.replace("6mix_it", "6max_it"), self.app)[:2], (70, 70))

    def test_uniq_on_one_side(self):
        unique = build("clang-22", *LINES, "-funique-internal-linkage-names")
        self.assertIn("the program has _ZL4stepi.__uniq.", self.cause(RIGHT, unique, 50, "FIT-UNIQ"))
        suffixed = RIGHT.replace("mix", "_ZL3mixi.__uniq.7")
        self.cause(suffixed, build("clang-22", *LINES), 70, "FIT-UNIQ")
        # Without the flag in an extensible profile, clang takes the suffix off the program's names.
        stems = RIGHT.replace("mix", "_ZL3mixi").replace("step", "_ZL4stepi").encode()
        self.fits(self.convert(stems, "ext103"), unique)
        self.cause(stems, unique, 50, "FIT-UNIQ")

    def test_clang_cuts_a_symbol_at_its_first_dot(self):
        source = 'void f(int *) asm("pkg.f");\nvoid f(int *p) {\n*p = 1; }'
        app = build("clang-22", *LINES, "-c", source=source)
        self.fits("pkg:9:1\n 1: 9\n", app, "--for", "llvm-22")
        self.cause("pkg.f:9:1\n 1: 9\n", app, 0, "FIT-SUFFIX", "--for", "llvm-22", also=("MATCH-MISSING",))

    def test_a_constructor_that_is_called_through_an_alias(self):
        source = "volatile int a;\nstruct T { T(); };\nT::T() {\n a = 2;\n}\nvoid f() {\n T t;\n}"
        app = build("clang++-22", *LINES, "-c", source=source, name="app.cc")
        self.cause("_Z1fv:9:1\n 1: _ZN1TC2Ev:9\n  1: 9\n", app, 0, "FIT-COMPILER")
        self.fits("_ZN1TC2Ev:9:1\n 1: 9\n", app)

    def test_openmp(self):
        source = "volatile int a;\nvoid run(void) {\n#pragma omp parallel\n{\na++;\n}\n}"
        app, profile = build("clang-22", *LINES, "-fopenmp", "-c", source=source), "run.omp_outlined:9:1\n 2: 9\n"
        self.fits(profile, app, "--for", "llvm-23")
        self.assertEqual(self.fit("run:9:1\n 2: 9\n", app, "--for", "llvm-23").usable, 0)
        self.assertIsNone(self.fit("run:9:1\n 1: 9\n", app, "--for", "llvm-22").usable)
        self.fits("[run]:1:0\n[run.omp_outlined]:9:0\n 2: 9\n", app, "--for", "llvm-22")
        self.cause(profile, app, 0, "FIT-COMPILER", "--for", "llvm-22", also=("MATCH-MISSING",))


class Probes(fitting.Case):
    SOURCE = ("volatile int a;\nstatic inline void inner(void) { a++; }\n" + "\n" * 9
              + "void f(int n) {\n\n\n\n\n\n if (n)\n  inner();\n a = 2;\n}\n")
    # From clang 19 each block is followed by its calls: blocks 1, 2 and 4, and the call 3.
    RIGHT = "f:9:1\n 1: 1\n 2: 1\n 4: 1\n 3: inner:1\n  1: 1\n  !CFGChecksum: {inner}\n !CFGChecksum: {f}\n"

    def setUp(self):
        super().setUp()
        flags = (*PROBES, "-fdebug-info-for-profiling", "-fno-unique-internal-linkage-names")
        self.app = build("clang-22", *flags, "-shared", "-fPIC", source=self.SOURCE)
        ir = build("clang-22", *flags, "-S", "-emit-llvm", source=self.SOURCE).read_text()
        self.sums = {name: value for value, name in re.findall(r'!\{i64 -?\d+, i64 (\d+), !"(\w+)"\}', ir)}
        self.right = self.RIGHT.format(**self.sums)

    def test_right(self):
        self.fits(self.right, self.app)
        self.assertEqual(self.fit(self.right, self.app).report["usable"]["compared"], "probes")

    def test_compressed_sections(self):
        packed = self.tmp / "packed"
        self.ok(fitting.cli.tool("llvm-objcopy-22"), "--compress-sections=.pseudo_probe*=zlib", "--wildcard", self.app,
                packed)
        self.assertNotEqual(packed.read_bytes().count(b"inner"), self.app.read_bytes().count(b"inner"))
        self.fits(self.right, packed)

    def test_sections_that_were_removed(self):
        self.ok("objcopy", "-R", ".pseudo_probe", "-R", ".pseudo_probe_desc", self.app, self.tmp / "bare")
        self.undecided(self.right, self.tmp / "bare", "was removed")

    def test_stale(self):
        self.cause(self.right.replace(self.sums["f"], "7"), self.app, 0, "MATCH-STALE")
        self.cause(self.right.replace(self.sums["inner"], "7"), self.app, 75, "MATCH-STALE")

    def test_ids(self):
        from_0 = shifted(self.right, -1)
        self.assertIn("1 higher", self.cause(from_0, self.app, 50, "FIT-PROBE-IDS"))
        direct_call_3 = 7 | 3 << 3 | 100 << 19 | 2 << 26
        self.cause(self.right.replace("3: inner", f"1.{direct_call_3}: inner"), self.app, 75, "FIT-PROBE-PACKED")

    def test_probes_against_lines(self):
        self.cause(re.sub(" +!CFG.*\n", "", self.right), self.app, 0, "FIT-PROBE-KIND")
        self.cause(f"f:9:1\n 6: 1\n 8: 1\n !CFGChecksum: {self.sums['f']}\n", self.app, 0, "FIT-PROBE-KIND")

    def test_an_overridden_weak_function_whose_code_was_discarded(self):
        weak = self.file("weak.c", "__attribute__((weak)) void f(int n) {}\nint main(int c) { f(c); }")
        strong = self.file("strong.c", self.SOURCE)
        self.ok("clang-22", "-O2", "-w", "-std=gnu89", *PROBES, "-fno-unique-internal-linkage-names",
                "-ffunction-sections", "-Wl,--gc-sections", "-xc", weak.with_name("weak.c"), strong, "-o",
                self.tmp / "app")
        self.fits(self.right, self.tmp / "app")


class Gcc(fitting.Case):
    """The files are written without the codec, which would put some of these right."""
    IGNORE = ("--ignore", "portability,invalid")

    def setUp(self):
        super().setUp()
        self.app = build("gcc-12", "-g")

    def gcov(self, text, version=2, **options):
        return gcovfile.write(meaning.parse(text.encode()), version, **options)

    def test_the_variants_of_a_constructor(self):
        source = ("volatile int a;\nstruct S { S() {\n a = 1; } };\nvoid f() {\n S s;\n}\n"
                  "struct T { T(); };\nT::T() {\n a = 2;\n}")
        app = build("g++", "-g", "-shared", "-fPIC", source=source, name="app.cc")
        inlined = "_Z1fv:9:1\n 1: _ZN1S{}Ev:9\n  1: 9\n"
        for profile, release, usable in ((inlined.format("C4"), 12, 100), (inlined.format("D4"), 12, 0),
                                         (inlined.format("C2"), 16, 0), (inlined.format("C4"), 16, 0),
                                         ("_ZN1TC2Ev:9:1\n 1: 9\n", 12, 100), ("_ZN1TC1Ev:9:1\n 1: 9\n", 12, 0)):
            self.assertEqual(self.fit(profile, app, "--for", f"gcc-{release}").usable, usable, (profile, release))
        self.assertIn("another variant", self.cause(inlined.format("C2"), app, 0, "FIT-INLINEE-NAME"))

    def test_large_inlinees_are_inlined_for_two_levels(self):
        source = "void mark(int);\n" + "".join(
            f"static INLINE void f{n}(int x) {{\n mark(x);\n {call}(x);\n mark({n});\n}}\n"
            for n, call in ((3, "mark"), (2, "f3"), (1, "f2"))) + "void f0(int x) {\n f1(x);\n mark(0);\n}"
        profile = self.gcov("f0:9:1\n 1: f1:9\n  1: 1\n  2: f2:9\n   1: 1\n   2: f3:9\n    1: 2\n")
        self.assertIn("the loss is the compiler's", self.cause(
            profile, build("gcc-12", "-g", "-c", "-DINLINE=", source=source), 50, "FIT-COMPILER"))
        usable = self.fit(profile, build("gcc-12", "-g", "-c", "-DINLINE=inline", source=source)).report["usable"]
        self.assertEqual((usable["percent"], usable["unknown_percent"]), (100, 50))

    def test_a_small_function_that_exists_only_inlined(self):
        self.undecided(self.gcov("mix:9:1\n 1: 9\n"), self.app, "inlines small functions before")

    def test_a_large_function_that_may_be_always_inline(self):
        """GCC 12 applies these counts to the first two, and not to the third, whose program is like the second's."""
        source = ("void mark(int);\nstatic INLINE void big(int x) {\n mark(x);\n mark(1);\n mark(2);\n}\n"
                  "void f(int x) {\n big(x);\n mark(0);\n}")
        profile = self.gcov("big:9:1\n 2: 9\n")
        plain, *inline = (build("gcc-12", "-g", "-c", f"-DINLINE={words}", source=source)
                          for words in ("", "inline", "inline __attribute__((always_inline))"))
        self.fits(profile, plain)
        for app in inline:
            self.undecided(profile, app, "if it is always_inline")

    def test_right(self):
        for release, version in ((10, 1), (11, 1), (12, 2), (13, 2), (14, 2), (15, 2), (16, 3)):
            self.fits(self.gcov(RIGHT, version), self.app, "--for", f"gcc-{release}", *self.IGNORE)

    def test_the_last_record_of_a_line(self):
        self.fits(self.gcov("work:9:1\n 4.1: 1\n 4.2: 3\n"), self.app, "--for", "gcc-12")
        self.cause(self.gcov("work:9:1\n 4.1: 3\n 4.2: 1\n"), self.app, 25, "FIT-GCC-RECORDS", "--for", "gcc-12",
                   *self.IGNORE)
        self.undecided(self.gcov("work:9:1\n 4.1: 3\n 4.2: 1\n"), self.app, "another compiler", "--for", "gcc-13")

    def test_names_that_collide(self):
        both = "work:9:1\n 1: 3\nwork.part.0:9:1\n 1: 1\n"
        self.assertIn("hidden by work.part.0", self.cause(self.gcov(both), self.app, 25, "FIT-GCC-NAMES", *self.IGNORE))
        self.cause(self.gcov(both, listed=[b"work.part.0"]), self.app, 75, "FIT-GCC-NAMES", *self.IGNORE)
        self.cause(self.gcov("work:9:1\n 1: 3 work.constprop.0:3\n"), self.app, 0, "FIT-GCC-NAMES", *self.IGNORE)
        self.fits(self.gcov("work.isra.0:9:1\n 1: 3\n"), self.app)
        self.fits(self.gcov(both, 3), self.app, "--for", "gcc-16", *self.IGNORE)
        self.assertEqual(self.fit(self.gcov("work.llvm.7:9:1\n 1: 3\n", 3), self.app, "--for", "gcc-16").match, 0)

    def test_what_convert_writes_for_a_gcc_fits(self):
        source = b"work:9:1\n 4.1: 3\n 4.2: 1\nwork.part.0:9:1\n 1: 1\n"
        self.fits(self.convert(source, "gcov2", "--for", "gcc-12", "--lossy"), self.app, "--for", "gcc-12")

    def test_a_head_count_of_0(self):
        """GCC 12 keeps such counts in a loop and nowhere else, and the program does not show its loops."""
        app = build("gcc-12", "-g", "-c", source="volatile int a;\nvoid f(void) {\n a = 1;\n while (a)\n a--;\n}")
        for text, kept in (("f:9:0\n 1: 777\n 3: 777\n", False), ("f:9:0\n 3: 777\n", True)):
            dump = self.tmp / "blocks"
            self.ok("gcc-12", "-O2", "-g", "-c", app.with_name("app.c"), "-o", self.tmp / "app.o",
                    f"-fauto-profile={self.file('profile', self.gcov(text))}", f"-fdump-tree-optimized={dump}")
            self.assertEqual("[count: 777]" in dump.read_text(), kept)
            result = self.fit(self.gcov(text), app, "--for", "gcc-12", "--min-usable", 95, status=3)
            self.assertEqual(set(result.warnings), {"FIT-HEAD-ZERO", "MATCH-UNKNOWN"})
            self.fits(self.gcov(text), app, "--for", "gcc-13")

    def test_a_head_count_of_0_brings_no_other_cause_to_a_list_of_symbols(self):
        profile = b"work:9:1\n 2: mix:5\n  1: 5\nlast:2:0\n 1: 2\nmix.d:1:0\n"
        rules = self.rules(1, "-", "--symbols", self.file("list", "work\nlast\n"), "--for", "gcc-12", stdin=profile)
        self.assertEqual({rule for rule in rules if rule.startswith("FIT-")}, {"FIT-HEAD-ZERO", "FIT-FEW-SAMPLES"})

    def test_gcc_16_ignores_a_function_under_another_file_name(self):
        self.fits(self.gcov(RIGHT, 3, files={b"work": b"elsewhere/app.c", b"mix": b"inlinee.c"}), self.app,
                  "--for", "gcc-16")
        for path in (b"other.c", b"", b"dir\\app.c"):
            self.assertIn("work (app.c:35", self.cause(self.gcov(RIGHT, 3, files={b"work": path}), self.app, 10,
                                                       "FIT-FILE-NAME", "--for", "gcc-16", *self.IGNORE))

    def test_a_parallel_region_starts_at_its_pragma(self):
        source = "volatile int a;\nvoid f(void) {\n\n#pragma omp parallel\n{\n a++;\n}\n}"
        app = build("gcc-12", "-g", "-fopenmp", "-c", source=source)
        self.fits("f._omp_fn.0:9:1\n 2: 9\n", app, "--for", "gcc-16")
        self.cause("f._omp_fn.0:9:1\n 6: 9\n", app, 0, "FIT-ABSOLUTE-LINES", "--for", "gcc-16")

    def test_gcc_16_looks_each_version_up(self):
        source = 'volatile int a;\n__attribute__((target_clones("avx2", "default"))) void f(void) {\n a = 1;\n}'
        app = build("gcc-12", "-g", "-c", source=source)
        self.assertEqual([self.fit("f:9:1\n 1: 9\n", app, "--for", f"gcc-{n}").usable for n in (12, 16)], [100, 0])

    def test_the_plain_name_of_a_template(self):
        source = "volatile int a;\ntemplate <class T> void helper(T x) {\n a = x;\n}\ntemplate void helper(int);"
        app = build("g++", "-g", "-c", source=source, name="app.cc")
        self.fits(self.gcov("helper<int>:9:1\n 1: 9\n"), app)
        self.assertEqual(self.fit(self.gcov("helper:9:1\n 1: 9\n"), app).usable, 0)

    def test_cplusplus_names(self):
        app = build("g++-12", "-g", name="app.cc")
        mangled = re.sub(r"[a-z]{3,}", lambda m: f"_Z{'L' * (m[0] in ('mix', 'step'))}{len(m[0])}{m[0]}i", RIGHT)
        self.fits(self.gcov(mangled), app)
        self.fits(self.gcov(RIGHT), app)
        self.assertEqual(self.fit(self.gcov(mangled.replace("3mix", "3max")), app).usable, 70)


if __name__ == "__main__":
    support.main()
