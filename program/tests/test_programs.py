"""Programs as people build them, and those that cannot be read."""
import re
import shutil
import struct

import support
from cli import CLEAN, tool
import fitting
import locations
from fitting import LINES, PROBES, RIGHT, SOURCE, build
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

    def test_every_instruction_of_real_programs_as_llvm_profgen(self):
        tool("llvm-profgen-22")
        programs = support.ROOT / "program/tests/programs"
        for compiler, name in ("clang-22", "images.c"), ("clang++-22", "documents.cc"):
            app = build(compiler, *PROBES, "-mllvm", "-enable-fs-discriminator", "-fdelayed-template-parsing",
                        "-no-pie", "-lm", source=(programs / name).read_text(), name=name)
            for kind in "flow-sensitive", "probes":
                with self.subTest(name=name, kind=kind):
                    count, differences = locations.disagreements(app, kind)
                    self.assertEqual(differences[:5], [])
                    self.assertGreater(count, 1000)

    def test_the_absolute_probe_addresses_of_clang_14(self):
        tool("llvm-profgen-22")
        count, differences = locations.disagreements(build("clang-14", *PROBES, "-no-pie"), "probes")
        self.assertEqual(differences, [])
        self.assertGreater(count, 5)

    def test_clang_14_writes_addresses_of_four_bytes_in_a_32_bit_program(self):
        app = build("clang-14", *PROBES, "--target=i686-linux-gnu", "-nostdlib", "-static", "-fuse-ld=gold")
        other = re.search(r"(\w+) T other", self.ok(tool("nm"), app).decode())[1]
        addresses = [f"{int(other, 16) + step:x}" for step in range(40)]
        self.assertIn(": other:1 (block)", self.exits(1, "locate", "--probes", "--binary", app, *addresses)[0])

    def test_a_probe_id_that_no_profile_can_name_is_passed_over(self):
        app = build("clang-22", *PROBES, "-fdebug-info-for-profiling")
        large = struct.pack("<Q", 7) + b"\x01\x00\x80\x80\x04\x80\x00"
        self.exits(1, "locate", "--probes", "--binary", self.with_section(app, ".pseudo_probe", large), "1")

    def test_zstd(self):
        for flags in ([], ["-c"], ["-c", "--target=powerpc-linux-gnu"]):
            with self.subTest(flags):
                plain = build("clang-22", *LINES, *flags)
                self.ok(tool("llvm-objcopy-22"), "--compress-debug-sections=zstd", plain, self.tmp / "packed")
                self.reads(self.tmp / "packed")

    def test_split_dwarf_in_the_object_file(self):
        """The first unit puts the second one's addresses and ranges at an offset."""
        first = re.sub(r"\b(sink|other|work|last|main|step|mix)\b", r"\1_1", SOURCE)
        for flags in (["-g"], ["-gdwarf-4"], ["-g", "-ffunction-sections"], ["-gdwarf-4", "-ffunction-sections"]):
            with self.subTest(flags):
                objects = [build("clang-22", *flags, "-fdebug-info-for-profiling", "-gsplit-dwarf=single", "-c",
                                 source=source) for source in (first, SOURCE)]
                self.ok(tool("clang-22"), *objects, "-o", self.tmp / "app")
                self.reads(self.tmp / "app")
                self.ok("clang-22", *objects[:1], build("clang-22", *flags, "-fdebug-info-for-profiling", "-c"),
                        "-o", self.tmp / "plain")
                start = int(re.search(r"(\w+) T work\n", self.ok("nm", self.tmp / "app").decode())[1], 16)
                addresses = [f"{start + step:x}" for step in range(80)]
                split, plain = (self.exits(0, "locate", "--binary", self.tmp / name, *addresses)[0]
                                for name in ("app", "plain"))
                self.assertEqual(split, plain)

    def windows(self, target, *flags):
        code = build("clang-22", f"--target={target}-windows-msvc", "-gdwarf", *LINES, "-c")
        self.ok(tool("lld-link-22"), "/nodefaultlib", "/entry:main", "/subsystem:console", "/opt:noref", *flags, code,
                f"/out:{self.tmp}/app.exe")
        return self.tmp / "app.exe"

    def test_windows(self):
        for target in "x86_64", "i686", "aarch64":
            with self.subTest(target):
                self.reads(self.windows(target, "/debug:dwarf"))
        self.assertIn("has no DWARF", self.exits(3, "locate", "--binary", self.windows("x86_64"), "1")[1])
        whole = self.windows("x86_64", "/debug:dwarf").read_bytes()
        for size in 2, 200, len(whole) // 2:
            self.assertIn("Windows", self.exits(2, "locate", "--binary", self.file("cut", whole[:size]), "1")[1])

    def test_objects_that_elfutils_may_not_relocate(self):
        for target in "mips-linux-gnu", "loongarch64-linux-gnu", "hexagon", "bpf":
            with self.subTest(target):
                code = build("clang-22", *LINES, "-c", f"--target={target}")
                done = support.sprof42("check", "-", "--min-usable", 100, "--binary", code, stdin=RIGHT.encode())
                if done.returncode:
                    self.assertEqual(done.returncode, 3, done.stdout)
                    self.assertIn(b"give the linked program", done.stdout)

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

    def test_a_colon_in_the_folder(self):
        app = self.objcopy(self.whole, "app", "--strip-all", f"--add-gnu-debuglink={self.debug}")
        shutil.move(self.debug, self.tmp / "store")
        self.reads(app, "--debug-dir", (self.tmp / "store").rename(self.tmp / "a:b"))

    def test_without_a_build_id_the_crc_decides(self):
        whole = build("gcc-12", "-g", "-Wl,--build-id=none")
        self.objcopy(whole, "app.debug", "--only-keep-debug")
        app = self.objcopy(whole, "app", "--strip-debug", f"--add-gnu-debuglink={self.debug}")
        self.reads(app)
        self.debug.write_bytes(self.debug.read_bytes() + b"\0")
        self.undecided(RIGHT, app, "no debug file app.debug")

    def test_a_module(self):
        whole = build("gcc-12", "-g", "-r")
        self.objcopy(whole, "app.debug", "--only-keep-debug")
        self.reads(self.objcopy(whole, "app.ko", "--strip-debug", f"--add-gnu-debuglink={self.debug}"))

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
        app = self.objcopy(build("gcc-12"), "app", "--strip-debug", f"--add-gnu-debuglink={debug}")
        self.undecided(RIGHT, app, "no debug file app.debug")

    def test_thousands_of_functions_at_one_address(self):
        source = "".join(f"int f{n}(volatile int *p) {{\n*p = 1;\nreturn *p; }}\n" for n in range(2000))
        folded = build("gcc-12", "-g", "-shared", "-fno-ipa-icf", "-ffunction-sections", "-fuse-ld=gold",
                       "-Wl,--icf=all", source=source)
        self.fits("f1:9:1\n 1: 9\nf1999:9:1\n 2: 9\n", folded)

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
                               (node + b"\x01\x00\x01\x85\x00", "neither a block nor a call")):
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
