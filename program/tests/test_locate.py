"""`sprof42 locate`."""
import re

import support
from cli import tool
import fitting
import locations
from fitting import LINES, PROBES, build


class Locate(fitting.Case):
    def setUp(self):
        super().setUp()
        self.app = build("clang-22", *LINES, "-no-pie")
        self.other = re.search(r"0*(\w+) T other", self.ok(tool("nm"), self.app).decode())[1]

    def test_every_instruction_as_llvm_profgen(self):
        tool("llvm-profgen-22")
        fs = ("-mllvm", "-enable-fs-discriminator")
        for kind, compiler, *flags in (("lines", "clang-22", *LINES), ("flow-sensitive", "clang-22", *LINES, *fs),
                                       ("probes", "clang-22", *PROBES, *fs), ("gcc", "gcc-12", "-g")):
            with self.subTest(compiler=compiler, kind=kind):
                count, differences = locations.disagreements(build(compiler, *flags, "-no-pie"), kind)
                self.assertEqual(differences, [])
                self.assertGreater(count, 5)

    def test_text_and_json(self):
        self.assertEqual(self.exits(1, "locate", "--binary", self.app, self.other, "0x10")[0],
                         f"0x{self.other}: other:1 (line 32)\n0x10: no location\n")
        self.assertEqual(self.json("locate", "--binary", self.app, f"0X{self.other.upper()}"), {"addresses": [
            {"address": f"0x{self.other}", "locations": [
                {"frames": [{"function": "other", "line": 1, "discriminator": 0}], "source_line": 32, "factor": 1}]}]})
        addresses = " ".join(f"{int(self.other, 16) + step:x}" for step in range(150)).encode()
        self.assertIn(": work:8 > step:3 > mix:1 (line 22)\n",
                      self.exits(1, "locate", "--binary", self.app, stdin=addresses)[0])

    def test_the_duplication_factor(self):
        source = "volatile int a;\nvoid f(void) {\n#pragma unroll 4\nfor (int i = 0; i < 400; i++)\na = 1;\n}"
        app = build("clang-22", *LINES, "-shared", "-fPIC", source=source)
        start = int(re.search(r"(\w+) T f", self.ok("nm", app).decode())[1], 16)
        output = self.exits(0, "locate", "--binary", app, *(f"{start + step:x}" for step in range(40)))[0]
        self.assertIn("f:3 (line 5, duplication factor 4)", output)

    def test_addresses_as_people_save_them(self):
        content = f"\ufeff{self.other}\r\n\r\n\t0x{self.other} {self.other}".encode()
        self.assertEqual(self.exits(0, "locate", "--binary", self.app, "-", stdin=content)[0].count("other:1"), 3)
        for content, message in ((b"10\nmain\n", "input:2: found 'main'"), (b"-1", "found '-1'"), (b"0x", "found"),
                                 (b"1" * 17, "found"), ("10\n".encode("utf-16"), "UTF-16")):
            self.assertIn(message, self.exits(2, "locate", "--binary", self.app, stdin=content)[1])

    def test_a_program_with_start_lines_gets_no_warning(self):
        self.assertEqual(self.exits(0, "locate", "--binary", self.app, self.other)[1], "")

    def address(self, app, name):
        return re.search(rf"0*(\w+) [Tt] {name}\n", self.ok(tool("nm"), app).decode())[1]

    def test_a_unit_without_start_lines_gets_no_line_number(self):
        plain = build("clang-22", "-gline-tables-only", "-c", source="\n\nint plain(int x) {\nreturn x * x;\n}")
        app = build("clang-22", *LINES, plain)
        addresses = self.address(app, "plain"), self.address(app, "other")
        output, errors = self.exits(3, "locate", "--binary", app, *addresses)
        self.assertRegex(output, r"^0x\w+: no location\n0x\w+: other:1 \(line 32\)\n$")
        self.assertIn("-fdebug-info-for-profiling", errors)

    def test_folded_functions_at_every_address(self):
        source = ("volatile int a, b;\nvoid brief(void) { a = 1; b = 2; a = 3; }\n"
                  "void longer(void) {\na = 1;\nb = 2;\na = 3;\n}\n")
        app = build("clang-22", *LINES, "-gno-key-instructions", "-gno-column-info", "-shared", "-fPIC",
                    "-ffunction-sections", "-fuse-ld=gold", "-Wl,--icf=all", source=source)
        start = int(self.address(app, "brief"), 16)
        self.assertEqual(self.address(app, "longer"), f"{start:x}")
        output = self.exits(0, "locate", "--binary", app, *(f"{start + step:x}" for step in range(30)))[0]
        self.assertEqual((output.count("brief:0"), output.count("longer:")), (30, 30))

    def test_gcc_counts_from_the_line_of_a_lambda_and_of_a_class_with_implicit_members(self):
        source = ("volatile int v;\nstruct Part { __attribute__((noipa)) Part() { v = 1; } };\n\n"
                  "struct Whole {\nPart a;\nint b = v;\n};\n"
                  "template <class F> __attribute__((noipa)) void run(F f) { f(); }\n"
                  "int main() {\nrun([] {\nv = 2;\n});\nWhole whole;\nreturn whole.b;\n}\n")
        for flags in [], ["-flto"]:
            app = build("g++", "-g", *flags, source=source, name="app.cc")
            output = self.exits(1, "locate", "--binary", app, *(f"{at:x}" for at in range(0x1000, 0x1200)))[0]
            self.assertRegex(output, r"> operator\(\):1 \(line 11\)")
            self.assertRegex(output, r"> _ZN5WholeC\dEv:0 \(line 4\)")

    def test_the_probes_of_an_overridden_weak_function_stay_out_of_the_strong_one(self):
        tool("ld.lld-22")
        weak = build("clang-22", *PROBES, "-c", source="volatile int w;\n"
                     "__attribute__((weak)) int other(int x) { if (w) w = x; if (w) w = 2; return w; }")
        strong = build("clang-22", *PROBES, "-c")
        for objects in (weak, strong), (strong, weak):
            self.ok("clang-22", "-fuse-ld=lld-22", *objects, "-o", self.tmp / "app")
            start = int(self.address(self.tmp / "app", "other"), 16)
            output = self.exits(1, "locate", "--probes", "--binary", self.tmp / "app",
                                *(f"{start + step:x}" for step in range(16)))[0]
            self.assertEqual(re.findall(r"other:\d+", output), ["other:1"])

    def test_programs_that_cannot_answer(self):
        for words, message in (([build("gcc-12")], "no debug information"), ([build("gcc-12", "-g", "-c")], "object"),
                               ([self.app, "--probes"], "no .pseudo_probe")):
            self.assertIn(message, self.exits(3, "locate", "--binary", *words, "10")[1])
        self.assertIn("--binary", self.exits(2, "locate", "10")[1])


if __name__ == "__main__":
    support.main()
