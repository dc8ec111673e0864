"""Every case on real compilers, against the table of docs/releases.md. Each case is also shown to be able to fail."""
import re
import sys

import support
from fixtures import command
from test_compilers import CompilerCase, installed

sys.path[:0] = [str(support.ROOT / "tools/runner/compiler"), str(support.ROOT / "conformance/compilers")]
import compilers  # noqa: E402
import programs  # noqa: E402
import try_case  # noqa: E402

TABLE = re.findall(r"^\| (clang|GCC) (\d+) \| (.*?) \| (\d+) \|", (support.ROOT / "docs/releases.md").read_text(), re.M)


class Real(CompilerCase):
    def check_row(self, family, release, compiler):
        [(formats, passed)] = [row[2:] for row in TABLE if row[:2] == (family, release)]
        results = self.report(0, "conform", "--compiler", compiler)["results"]
        passes = [row["id"] for row in results if row["outcome"] == "pass"]
        self.assertEqual({name.split("/")[0] for name in passes}, set(re.findall("`(.*?)`", formats)))
        self.assertEqual(len(passes), int(passed))

    def test_debians_compilers(self):
        for family, release in ("clang", "22"), ("GCC", "12"):
            with self.subTest(family):
                self.check_row(family, release, installed(f"{family.lower()}-{release}"))

    def test_a_spoilt_part_is_named_as_the_cause(self):
        for fault, only, cause in [
                ("no-offsets", "minimal,symbols,hashed", "the offset table"),
                ("offsets-to-127", "few-functions,hashed-few-functions", "the offset table"),
                ("other-hashes", "hashed,hashed-contexts", "functions by their hashed names"),
                ("no-uniq-flag", "unique-names,hashed-unique-names", "functions with unique names"),
                ("last-cutoff-only", "summary", "the summary"),
                ("no-partial-flag", "partial", "partial profiles"),
                ("no-fs-flag", "flow-sensitive", "flow-sensitive discriminators"),
                ("no-preinlined-flag", "preinlined", "what the attributes ask for")]:
            with self.subTest(fault):
                ids = ",".join(f"ext103/{name}" for name in only.split(","))
                results = self.report(1, "conform", "--compiler", self.spoilt(fault), "--only", ids)["results"]
                self.assertEqual([row["id"] for row in results if f"{cause}: " not in row["message"]], [])

    def test_no_program_passes_with_the_profile_of_another_function(self):
        compiler = compilers.identify(installed("clang-22"))
        for name, make in programs.PROGRAMS.items():
            program = make(programs.Setting(compiler, self.tmp))
            other = re.sub("work|outer|inner|local|f0", "other", program.profile)
            if name == "stale_probes":
                other = programs.probes(programs.Setting(compiler, self.tmp)).profile
            (self.tmp / "case.c").write_text(program.source)
            (self.tmp / "case.prof").write_text(other)
            outcome = compilers.compile_with(compiler, self.tmp / "case.prof",
                                             ["-O2", "-g", "-S", "-emit-llvm", *program.flags, f"{self.tmp}/case.c"],
                                             self.tmp)
            self.assertNotEqual(list(try_case.findings_of(program, outcome)), [], name)

    def test_a_compiler_that_refuses_a_flag(self):
        picky = command("sh", "-c", 'case "$*" in *pseudo-probe*) exit 1;; esac; exec "$0" "$@"', installed("clang-22"))
        [result] = self.report(1, "conform", "--compiler", picky, "--only", "text/probes")["results"]
        self.assertIn("refuses the flags of this case", result["message"])

    def test_a_format_that_the_new_compiler_has_dropped(self):
        old, new = installed("clang-14"), installed("clang-22")
        report = self.report(1, "compat", "--old-compiler", old, "--new-compiler", new, "--only", "*/minimal")
        self.assertEqual([row["id"] for row in report["results"] if row["status"] == "failed"], ["compact/minimal"])
        self.report(0, "compat", "--old-compiler", new, "--new-compiler", old, "--only", "ext103/hashed")


if __name__ == "__main__":
    support.main()
