"""`check --symbols` and `--binary`."""
import re

import cli
import support
from cli import CLEAN
from peers import meaning

PROGRAM = """
int variable;
static int mix(int x) { return x * variable; }
static __attribute__((noinline)) int local(int x) { return x > variable ? x : variable++; }
int work(int x) { return local(mix(x)); }
int main(int argc, char **argv) { return work(argc); }
"""


def profile(**totals):
    return "".join(f"{name}:{total}:1\n 1: {total}\n" for name, total in totals.items()).encode()


class Match(cli.Case):
    def match(self, content, *options, status=0):
        """The share in percent, and what is said about each function."""
        result = self.report(status, "-", "--min-usable", 0, *options, stdin=content)
        return result["match"]["percent"], {item["function"]: item["message"] for item in result["findings"]
                                            if item["rule"] in ("MATCH-MISSING", "MATCH-STALE")}


class Symbols(Match):
    def listed(self, content, names, *options, status=0):
        return self.match(content, "--symbols", self.file("symbols", names), *options, status=status)

    def test_the_share_is_exact_however_large_the_totals(self):
        self.assertEqual(self.listed(profile(a=31706876545600609), "a\n", "--min-match", 100)[0], 100)
        most = 2**64 - 1
        for found, lost in [((most, most, most), 1), ((most, most, most), most), ((most - 1,), most), ((1,), most)]:
            names = {f"f{i}": total for i, total in enumerate(found)}
            share, _ = self.listed(profile(**names, lost=lost), "\n".join(names), "--min-match", 100, status=1)
            self.assertEqual(share, 10000 * sum(found) // (sum(found) + lost) / 100)

    def test_the_share_is_of_samples_and_gates_at_the_boundary(self):
        content = profile(hot=999, cold=1, unsampled=0)
        share, missing = self.listed(content, "hot\n", "--min-match", "99.9")
        self.assertEqual((share, list(missing)), (99.9, ["cold"]))
        self.listed(content, "hot\n", "--min-match", "99.91%", status=1)
        self.listed(profile(hot=10**9, cold=1), "hot\n", "--min-match", 100, status=1)
        self.listed(profile(a=2**64 - 1, b=2**64 - 1), "a\n", "--min-match", 50)
        self.listed(profile(hot=0), "hot\n", "--min-match", 1, status=1)
        self.assertEqual(self.listed(b"a:0:0\n 1: 3\nb:0:0\n 1: 1\n", "a\n")[0], 75)

    def test_the_hottest_missing_come_first(self):
        content = profile(**{f"f{n}": n for n in range(1, 30)})
        self.assertEqual(list(self.listed(content, "f29\n", "--max-repeats", 2)[1]), ["f28", "f27", "f26"])

    def test_hashed_names_and_contexts(self):
        content = b"[main:1 @ f]:30:0\n 1: 30\n[g:1 @ f]:30:0\n 1: 30\n[main]:40:0\n 1: 40\n"
        self.assertRegex(self.listed(content, "main\n")[1]["f"], "^60.00%")
        share, missing = self.listed(self.convert(content, "ext103", "--md5"), "f\n")
        self.assertEqual((share, list(missing)), (60, [cli.MD5_OF_MAIN]))

    def test_likely_causes(self):
        for name, symbol, cause in (
            ("ns::f(int)", "_ZN2ns1fEi", "is demangled"), ("run", "_ZN2ns3runEi", "demangled.*_ZN2ns3runEi"),
            ("_Z1fi", "f(int)", "nm without -C"), ("f.isra.0", "f", "clone suffix"),
            ("f.__uniq.1", "f", "without the .__uniq."), ("f.__uniq.1", "f.__uniq.2", "differs.*f.__uniq.2"),
            ("f", "f.__uniq.2", "differs.*f.__uniq.2"), ("f", "g", "different binary"),
        ):
            share, missing = self.listed(profile(**{name: 1}), symbol)
            self.assertEqual(share, 0)
            self.assertRegex(missing[name], cause)

    def test_suffixes_that_the_compiler_strips(self):
        for to, name, symbol in (("text", "f", "f.llvm.123"), ("text", "f", "f.part.0"), ("gcov2", "f.isra.0", "f"),
                                 ("text", "f.__uniq.1", "f.__uniq.1.llvm.2"), ("ext103", "f", "f.__uniq.1")):
            self.assertEqual(self.listed(self.convert(profile(**{name: 1}), to), symbol), (100, {}))

    def test_names_that_exist_and_that_clang_does_not_look_up(self):
        for name, flags, cause in (("f.part.0", [], "clone suffix"), ("f.__uniq.1", ["--md5"], "uniq flag")):
            content = meaning.without_uniq_flag(self.convert(profile(**{name: 1}), "ext103", *flags))
            symbols = self.file("symbols", name)
            self.assertRegex(self.exits(0, "check", "-", "--symbols", symbols, "--min-match", 100, stdin=content)[0],
                             "100.00% are under suffixed names")
            share, missing = self.listed(content, name, "--for", "llvm-22")
            self.assertEqual(share, 0)
            self.assertIn(cause, *missing.values())

    def test_lists_as_nm_writes_and_people_save_them(self):
        names = ("\ufeffa\r\n\r\n  b  \r\n# c\r\n0000000000001139 T d\n00001139 0000000b t e@@V1\n"
                 "                 U f\n0000000000004010 B g\n")
        share, missing = self.listed(profile(**dict.fromkeys("abcdefg", 1)), names)
        self.assertEqual(sorted(missing), ["c", "f", "g"])

    def test_a_name_may_start_with_one_letter_and_a_space(self):
        self.assertEqual(self.listed(profile(**{"a b": 1}), "a b\n"), (100, {}))

    def test_a_local_label_shows_a_mach_o_list_wherever_it_stands(self):
        names = "0000000000000000 t ltmp0\n0000000000000000 T _init\n0000000000000010 t _a\n"
        self.assertEqual(self.listed(profile(a=1, init=1), names), (100, {}))

    def test_bad_lists(self):
        for content, cause in ((b"\n", "lists no function"), ("f\n".encode("utf-16"), "UTF-16"), (b"f\rg\r", "return")):
            self.assertIn(cause, self.exits(2, "check", CLEAN, "--symbols", self.file("symbols", content))[1])


class Binaries(Match):
    def build(self, compiler, *flags, source=PROGRAM):
        self.ok(cli.tool(compiler), "-O2", *flags, self.file("app.c", source), "-o", self.tmp / "app")
        return self.tmp / "app"

    def test_symbols_and_inlined_functions_count_and_nothing_else(self):
        content = profile(main=32, work=16, local=8, mix=4, variable=2, __libc_start_main=1)
        for compiler in ("gcc", "clang-22"):
            missing = self.match(content, "--binary", self.build(compiler, "-g"))[1]
            self.assertEqual(list(missing), ["variable", "__libc_start_main"], compiler)
        missing = self.match(content, "--binary", self.build("gcc", "-c"))[1]
        self.assertEqual(list(missing), ["mix", "variable", "__libc_start_main"])
        self.assertIn("inlined", missing["mix"])

    def test_a_local_inlined_function_in_cplusplus(self):
        for compiler in ("g++", "clang++-22"):
            missing = self.match(profile(_ZL3mixi=2, _ZL3maxi=1), "--binary", self.build(compiler, "-g", "-xc++"))[1]
            self.assertEqual(list(missing), ["_ZL3maxi"], compiler)

    def test_stripped(self):
        share, missing = self.match(profile(work=3, local=1), "--binary", self.build("gcc", "-s", "-rdynamic"))
        self.assertEqual(share, 75)
        self.assertIn("stripped", missing["local"])

    def test_stale_checksums(self):
        probes = ("-fpseudo-probe-for-profiling", "-fno-unique-internal-linkage-names")
        ir = self.build("clang-22", *probes, "-S", "-emit-llvm").read_text()
        sums = {name: int(value) for value, name in re.findall(r'!\{i64 -?\d+, i64 (\d+), !"(\w+)"\}', ir)}
        content = ("work:60:1\n 1: 40\n 2: mix:20\n  1: 20\n  !CFGChecksum: {mix}\n !CFGChecksum: {work}\n"
                   "local:30:1\n 1: 30\n !CFGChecksum: {local}\nmix:10:1\n 1: 10\n !CFGChecksum: {mix}\n"
                   ).format(**sums).encode()
        self.assertEqual(self.match(content, "--binary", self.build("clang-22", *probes)), (100, {}))

        edited = PROGRAM.replace("return x *", "if (x < 0) return 1; return x *")
        changed = self.build("clang-22", *probes, source=edited)
        share, stale = self.match(content, "--binary", changed, "--min-match", 71, status=1)
        self.assertEqual((share, list(stale)), (70, ["mix"]))
        self.assertRegex(stale["mix"], f"30.00%.*stale.*{sums['mix']}")
        self.assertEqual(self.match(self.convert(content, "ext103", "--md5"), "--binary", changed)[0], 70)
        self.assertIn("checksums were not compared",
                      self.exits(0, "check", "-", "--binary", self.build("gcc"), "--min-usable", 0, stdin=content)[0])

    def test_bad_binaries(self):
        cut = self.file("cut", self.build("gcc").read_bytes()[:5000])
        for path, cause in ((CLEAN, "not an ELF file"), (self.tmp / "absent", "No such file"), (cut, "cut")):
            self.assertIn(cause, self.exits(2, "check", CLEAN, "--binary", path)[1])
        source = PROGRAM + '__asm__(".pushsection .pseudo_probe_desc; .quad 1, 2; .byte 9; .popsection");'
        self.assertIn("past the end", self.exits(2, "check", CLEAN, "--binary", self.build("gcc", source=source))[1])


if __name__ == "__main__":
    support.main()
