"""The cases of `conform --producer`, against the compilers and against real producers."""
import shutil
import sys

import cli
import support

KIT = support.ROOT / "conformance/producers"
sys.path[:0] = map(str, (KIT, support.ROOT / "conformance/compilers", support.ROOT / "program/tests/oracle"))
import asking  # noqa: E402
import builds  # noqa: E402
import make_cases  # noqa: E402
import profiles  # noqa: E402
from generator import Plan  # noqa: E402

AUTOFDO = "--binary={binary} --profiler=text --profile={samples}"


class Peers(support.Case):
    def conforms(self, program, arguments, baseline):
        self.ok(support.SPROF42, "conform", "--producer", f"{cli.tool(program)} {arguments}", "--max-memory", "none",
                "--timeout", 60, "--baseline", KIT / "baselines" / f"{baseline}.txt")

    def test_llvm_profgen(self):
        for release in (14, 19, 22):
            with self.subTest(release=release):
                self.conforms(f"llvm-profgen-{release}", "--binary={binary} --perfscript={samples} --output={out}",
                              "llvm-profgen-14" if release == 14 else "llvm-profgen-19")

    def test_autofdo(self):
        self.conforms("create_gcov", AUTOFDO + " --gcov={out}", "create_gcov-0.19")
        self.conforms("create_llvm_prof", AUTOFDO + " --out={out}", "create_llvm_prof-0.19")

    def lost_records(self, name, case, kind):
        compiler, *flags = make_cases.KINDS[kind].split()
        flags += ["-w", *make_cases.COMMON.split(), *case.flags.split()]
        (source,) = (make_cases.CASES / (case.source or name)).glob("program.c*")
        path = next(path for path in (make_cases.CASES / name / kind / "expected.prof",
                                      make_cases.CASES / name / "expected.prof") if path.exists())
        expected = asking.with_own_counts(profiles.parse(path.read_text().partition("\n")[2]))
        plan = Plan(compiler, "c", "binary", 0, (name,), (name,))
        folder = self.tmp / f"{name}-{kind}"
        folder.mkdir()
        build = builds.Build(plan, builds.find_compiler(compiler, "c"), flags, [str(source)], folder)
        return list(map(profiles.spelled, set(expected.counts) - asking.ask(build, expected).applied))

    def test_the_compiler_applies_each_expected_record(self):
        for name, case in make_cases.TABLE.items():
            for kind in case.kinds.split():
                with self.subTest(case=name, kind=kind):
                    self.assertEqual(self.lost_records(name, case, kind), [])

    def test_each_recording_is_that_of_its_program(self):
        for name, case in make_cases.TABLE.items():
            for kind in case.kinds.split():
                folder = make_cases.CASES / name / kind
                program = self.tmp / "program"
                shutil.copy(folder / "program", program)
                program.chmod(0o755)
                made = make_cases.recordings(make_cases.trace(program), name)
                self.assertEqual({path.stem: path.read_text() for path in folder.glob("*.txt")},
                                 {form: made[form] for form in case.forms.split()})


if __name__ == "__main__":
    support.main()
