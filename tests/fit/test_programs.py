"""Programs as people build them, and those that cannot be read."""
import re
import shutil
import struct

import support
from cli.cli import CLEAN, tool
from fit import fitting, locations
from fit.fitting import LINES, PROBES, RIGHT, SOURCE, build
from peers import meaning

SYMBOL_SECTION = 3
WRONG = RIGHT.replace("3: mix", "2: mix")


class Case(fitting.Case):
    def reads(self, program, *options):
        """A right profile passes, and a wrong one does not."""
        self.fits(RIGHT, program, *options)
        self.assertEqual(self.fit(WRONG, program, *options).usable, 70)
        self.assertIn("step:2 > mix (app.c:28", self.fit(WRONG, program, *options).warnings["FIT-UNEXPLAINED"])

    def objcopy(self, source, name, *options):
        self.ok(tool("objcopy"), *options, source, self.tmp / name)
        return self.tmp / name

    def section_of(self, program, section):
        self.objcopy(program, "copy", f"--dump-section={section}={self.tmp / 'part'}")
        return (self.tmp / "part").read_bytes()

    def with_section(self, program, section, content):
        return self.objcopy(program, "damaged", "--update-section", f"{section}={self.file('part', content)}")


class Builds(Case):
    def test_clang(self):
        tool("ld.lld-22")
        for flags in (["-no-pie"], ["-shared", "-fPIC"], ["-gdwarf-4"], ["-gdwarf64"], ["-gz"], ["-gsplit-dwarf"],
                      ["-flto", "-fuse-ld=lld-22"], ["-flto=thin", "-fuse-ld=lld-22"], ["-c", "-ffunction-sections"],
                      ["-c", "--target=aarch64-linux-gnu"], ["-c", "--target=powerpc-linux-gnu"],
                      ["-nostdlib", "-fuse-ld=lld-22", "--target=thumbv7-linux-gnueabi"]):
            with self.subTest(flags):
                self.reads(build("clang-22", "-g", "-fdebug-info-for-profiling", *flags))

    def test_gcc(self):
        for flags in (["-gdwarf-2"], ["-gdwarf-5", "-gz=zlib-gnu"], ["-g", "-flto"], ["-g", "-gsplit-dwarf"],
                      ["-gdwarf-4", "-gsplit-dwarf"], ["-g1"], ["-g", "-c"]):
            with self.subTest(flags):
                self.reads(build("gcc-12", *flags))

    def test_the_absolute_probe_addresses_of_clang_14(self):
        tool("llvm-profgen-22")
        count, differences = locations.disagreements(build("clang-14", *PROBES, "-no-pie"), "probes")
        self.assertEqual(differences, [])
        self.assertGreater(count, 5)

    def test_a_kernel_and_its_module(self):
        module = build("gcc-12", "-g", "-r", source="volatile int a;\nvoid probe(void) {\n a = 1;\n}")
        profile, kernel = RIGHT + "probe:1000:1\n 1: 1000\n", build("gcc-12", "-g")
        self.assertEqual(self.fit(profile, kernel)[:2], (50, 50))
        self.fits(profile, kernel, "--binary", module)

    def test_discarded_code_lends_no_lines(self):
        """The linker puts its rows at address 0, from where they reach over the real code."""
        unused = "void unused(void) {\n" + "sink = 1;\n" * 700 + "}\n"
        app = build("gcc-12", "-g", "-ffunction-sections", "-Wl,--gc-sections", source=SOURCE + unused)
        self.reads(app)
        lines = "".join(f" {line}: 1\n" for line in range(20, 720))
        self.assertEqual(self.fit(f"work:9:1\n{lines}unused:9:1\n 1: 1\n", app)[:2], (0, 50))


class SeparateFiles(Case):
    def setUp(self):
        super().setUp()
        self.whole = build("gcc-12", "-g", "-Wl,--build-id=0x1234abcd")
        self.debug = self.objcopy(self.whole, "app.debug", "--only-keep-debug")
        (self.tmp / "store").mkdir()

    def test_debuglink(self):
        app = self.objcopy(self.whole, "app", "--strip-all", f"--add-gnu-debuglink={self.debug}")
        self.reads(app)
        shutil.move(self.debug, self.tmp / "store")
        self.reads(app, "--debug-dir", self.tmp / "store")
        self.assertIn("no debug file app.debug",
                      self.fit(RIGHT, app, "--min-usable", 1, status=3).warnings["MATCH-UNKNOWN"])

    def test_the_debug_file_of_another_build_is_not_used(self):
        app = self.objcopy(self.whole, "app", "--strip-debug", f"--add-gnu-debuglink={self.debug}")
        self.objcopy(build("gcc-12", "-g"), "app.debug", "--only-keep-debug")
        self.undecided(RIGHT, app, "no debug file app.debug that belongs to")

    def test_build_id(self):
        app = self.objcopy(self.whole, "bare", "--strip-all")
        (self.tmp / "store/.build-id/12").mkdir(parents=True)
        shutil.move(self.debug, self.tmp / "store/.build-id/12/34abcd.debug")
        self.reads(app, "--debug-dir", self.tmp / "store")
        self.assertIn("cannot read", self.exits(2, "check", CLEAN, "--binary", app, "--debug-dir", self.tmp / "no")[1])


class Unknowable(Case):
    def test_symbols_alone(self):
        self.undecided(RIGHT, build("gcc-12"), "has no debug information")
        self.assertEqual(self.fit(RIGHT, build("gcc-12"), "--min-match", 100)[:2], (None, 100))
        symbols = self.file("symbols", "work\nother\nlast\n")
        self.exits(3, "check", "-", "--symbols", symbols, "--min-usable", 1, stdin=RIGHT.encode())
        self.exits(3, "check", "-", "--symbols", symbols, "--min-usable", 1, "--ignore", "unsupported",
                   stdin=RIGHT.encode())

    def test_a_part_without_debug_information_decides_only_when_it_matters(self):
        library = build("gcc-12", "-shared", source="void plain(void) {}")
        options, app = ("--binary", library, "--min-usable"), build("clang-22", *LINES)
        profile = WRONG + "plain:250:1\n 1: 250\n"  # 56% usable, 24% not, and 20% unknown
        usable = self.fit(profile, app, *options, 56).report["usable"]
        self.assertEqual((usable["percent"], usable["unknown_percent"]), (70, 20))
        self.fit(profile, app, *options, 56.01, status=3)
        self.fit(profile, app, *options, 76, status=3)
        self.fit(profile, app, *options, 76.01, status=1)

    def test_a_missing_dwo_file(self):
        app = build("gcc-12", "-g", "-gsplit-dwarf", "-DWITHOUT_DWO")
        for dwo in app.parent.glob("*.dwo"):
            dwo.unlink()
        self.undecided(RIGHT, app, r"\.dwo file is missing")
        inlined_only = self.fit("mix:9:1\n 1: 9\n", app, "--min-match", 1, status=3)
        self.assertEqual(list(inlined_only.warnings), ["MATCH-UNKNOWN"])

    def test_damaged_debug_information(self):
        app = build("gcc-12", "-g")
        for section in (".debug_info", ".debug_abbrev", ".debug_line"):
            part = self.section_of(app, section)
            for damaged in (part[:len(part) // 2], part[:12] + b"\xff" * (len(part) - 12)):
                with self.subTest(section):
                    self.undecided(RIGHT, self.with_section(app, section, damaged), "cannot.* be read")

    def test_a_debug_file_without_dwarf(self):
        debug = self.objcopy(build("gcc-12"), "app.debug", "--only-keep-debug")
        app = self.objcopy(build("gcc-12"), "app", "--strip-all", f"--add-gnu-debuglink={debug}")
        self.undecided(RIGHT, app, "debug information of .* cannot be read")

    def test_thousands_of_functions_at_one_address(self):
        source = "".join(f"int f{n}(volatile int *p) {{\n*p = 1;\nreturn *p; }}\n" for n in range(2000))
        folded = build("gcc-12", "-g", "-shared", "-fno-ipa-icf", "-ffunction-sections", "-fuse-ld=gold",
                       "-Wl,--icf=all", source=source)
        self.undecided("f1:9:1\n 1: 9\n", folded, "hundreds of functions claim the same code")

    def test_the_reason_is_that_of_the_most_counts(self):
        library = build("gcc-12", "-shared", source="void plain(void) {}")
        for count, reason in (9, "no start lines"), (10, "has no debug information"):
            self.undecided(f"work:10:1\n 1: 10\nplain:{count}:1\n 1: {count}\n", library, reason,
                           "--binary", build("clang-22", "-gline-tables-only"))

    def test_a_line_table_of_an_unknown_version(self):
        app = build("gcc-12", "-g")
        table = self.section_of(app, ".debug_line")
        for version in 1, 6:
            damaged = self.with_section(app, ".debug_line", table[:4] + struct.pack("<H", version) + table[6:])
            self.undecided(RIGHT, damaged, "version other than 2 to 5")

    def test_a_line_table_without_rows(self):
        app = build("gcc-12", "-gdwarf-4")
        table = self.section_of(app, ".debug_line")
        size = 6 + struct.unpack_from("<I", table, 6)[0]  # the version, the header's length and the header
        damaged = self.with_section(app, ".debug_line", struct.pack("<I", size) + table[4:4 + size])
        self.undecided(RIGHT, damaged, "no debug info")

    def test_a_label_without_a_size_is_no_body(self):
        source = 'void f(void) { __asm__ volatile(".globl mark\\n.type mark,@function\\nnop\\nmark: nop"); }'
        app = build("clang-22", "-gline-tables-only", "-shared", source=source)
        self.undecided("mark:9:1\n 1: 9\n", app, "no debug information for some functions")

    def test_damaged_probes(self):
        app, node = build("clang-22", *PROBES), struct.pack("<Q", 7)
        for content, fault in ((node + b"\x02\x00\x01\x80\x00", "past the end"), (node + b"\x00\x05", "past the end"),
                               (node + b"\x01\x00\x01\x85\x00", "neither a block nor a call"),
                               (node + b"\x01\x00\x80\x80\x04\x80\x00", "above 65535")):
            damaged = self.with_section(app, ".pseudo_probe", content)
            self.assertRegex(self.exits(2, "check", CLEAN, "--binary", damaged)[1], f"damaged: .*{fault}")

    def test_files_that_are_no_program(self):
        self.ok(tool("ar"), "rc", self.tmp / "lib.a", build("gcc-12", "-g", "-c"))
        for path in (self.tmp / "lib.a", self.tmp, self.file("empty", "")):
            self.assertIn("not an ELF file", self.exits(2, "check", CLEAN, "--binary", path)[1])


class Lists(fitting.Case):
    SOURCE = "int data = 1; int absent(int); int work(int n) { return absent(n); } int main() { return data; }"

    def listed(self, text):
        """The names that --symbol-list takes from it."""
        profile = self.convert(CLEAN, "ext103", "--symbol-list", self.file("list", text))
        (payload,) = [content for kind, _, content in meaning.sections(profile) if kind == SYMBOL_SECTION]
        return set(payload.decode().split("\0")[:-1])

    def test_every_form_of_nm(self):
        for target, name in (("x86_64-linux-gnu", "_Z4worki"), ("arm64-apple-macos", "_Z4worki"),
                             ("x86_64-windows-msvc", "?work@@YAHH@Z"), ("i686-windows-gnu", "_Z4worki")):
            file = build("clang++-22", "-c", f"--target={target}", source=self.SOURCE, name="app.cc")
            archive = self.tmp / f"{target}.a"
            self.ok(tool("llvm-ar-22"), "rc", archive, file)
            for nm in ["llvm-nm-22", "nm"] if "linux" in target else ["llvm-nm-22"]:
                for words in ([file], ["-P", file], ["-A", file], ["-AP", archive], ["-AS", archive], [archive]):
                    with self.subTest(target=target, nm=nm, words=words):
                        self.assertEqual(self.listed(self.ok(tool(nm), *words)), {name, "main"})

    def test_names_that_only_look_decorated(self):
        for names in ({"_a", "_Z1fv", "_b", "_c"}, {"_start", "_a", "_b"}, {"_only"}, {"f@8", "@g@4"}):
            self.assertEqual(self.listed("".join(f"00000010 T {name}\n" for name in names)), names)
        self.assertEqual(self.listed("00000010 T _main\n"), {"main"})
        self.assertEqual(self.listed("_main\n__Z1fv\n"), {"_main", "__Z1fv"})
        self.assertEqual(self.listed("00000010 T _a\n00000010 T _b\n00000010 T _c\n"), {"a", "b", "c"})

    def test_other_forms_are_refused(self):
        for target, option in (("x86_64-linux-gnu", "--format=sysv"), ("arm64-apple-macos", "-m")):
            text = self.ok(tool("llvm-nm-22"), option, build("clang++-22", "-c", f"--target={target}",
                                                             source=self.SOURCE, name="app.cc"))
            errors = self.exits(2, "check", CLEAN, "--symbols", self.file("list", text))[1]
            self.assertTrue(re.search(r"list:\d+: found the System V or Darwin form", errors), errors)


if __name__ == "__main__":
    support.main()
