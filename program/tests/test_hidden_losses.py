"""Losses that the locations alone do not show. `ci/oracle` found each with the compilers."""
import fitting
import support

# `large` starts on line 2, and `work` on line 14.
LARGE = "volatile int sink;\n%s void large(int x) {\n" + "    sink = x;\n" * 10 + """}
__attribute__((noinline)) void work(int x) {
    sink = x;
    large(x);
}
int main(int x, char **words) { work(x); }
"""
LOCAL = """\
volatile int sink;
__attribute__((noinline)) static void local(int x) { sink = x; }
int main(int x, char **words) { local(x); }
"""
CONSTRUCTOR = """\
volatile int sink;
struct type { type(int); };
type::type(int x) { sink = x; }
int main(int x, char **) { type object(x); }
"""
# The checksums are those of one block without a call, and with one.
CONSTRUCTED = f"""\
main:100:1
 1: 60
 2: _ZN4typeC2Ei:40
  1: 40
  !CFGChecksum: {0xffffffff}
 !CFGChecksum: {1 << 48 | 0xffffffff}
"""


class HiddenLosses(fitting.Case):
    def test_gcc_16_rescues_a_misplaced_inlinee_unless_it_may_be_forced_inline(self):
        for kind, call, share, status in [("static", 1, 10, 0), ("static inline", 2, 10, 0), ("static inline", 1, 4, 0),
                                          ("static inline", 1, 5, 3), ("static inline", 1, 10, 3)]:
            with self.subTest(kind=kind, call=call, share=share):
                program = fitting.build("gcc-12", "-g", source=LARGE % kind)
                profile = f"work:100:1\n 1: {100 - share}\n {call}: large:{share}\n  1: {share}\n"
                result = self.gate(self.convert(profile.encode(), "gcov3", "--lossy"), program, "--for", "gcc-16",
                                   status=status)
                if status:
                    self.assertIn(f"costs between 0.00% and {share}.00% of", result.warnings["MATCH-UNKNOWN"])
                rescued = any("the compiler still gives" in message for message in result.warnings.values())
                self.assertEqual(rescued, kind == "static")

    def test_gcc_16_may_lose_a_misplaced_inlinee_under_a_plain_name(self):
        program = fitting.build("g++", "-g", source=LARGE % "static", name="app.cc")
        profile = self.convert(b"_Z4worki:100:1\n 1: 90\n 1: large:10\n  1: 10\n", "gcov3", "--lossy")
        result = self.gate(profile, program, "--for", "gcc-16", status=3)
        self.assertIn("costs between 0.00% and 10.00%", result.warnings["MATCH-UNKNOWN"])

    def test_an_old_clang_passes_over_probes_of_a_function_without_its_unique_suffix(self):
        program = fitting.build("clang-22", *fitting.PROBES, source=LOCAL)
        profile = self.ext(f"_ZL5locali:100:1\n 1: 100\n !CFGChecksum: {0xffffffff}\n")
        self.fits(profile, program, "--for", "llvm-19")
        result = self.gate(profile, program, "--for", "llvm-14", status=1)
        self.assertEqual((result.usable, "FIT-UNIQ" in result.warnings), (0, True))

    def test_a_constructor_is_called_through_its_alias_also_where_nothing_describes_it(self):
        for flags in [("-g",), ("-gline-tables-only",)]:
            with self.subTest(flags):
                program = fitting.build("clang++-22", *flags, "-fpseudo-probe-for-profiling", source=CONSTRUCTOR,
                                        name="app.cc")
                self.cause(CONSTRUCTED, program, 60, "FIT-COMPILER")


if __name__ == "__main__":
    support.main()
