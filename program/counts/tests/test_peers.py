"""`check --samples` on what llvm-profgen and create_gcov really write, and the guide's commands with the real perf."""
import re
import unittest

import cli
import support
from counting_cases import Case, timer
from producer import FLOW_SENSITIVE, GCC, LINES, PROBES, SOURCE, output, program, recording


class Peers(Case):
    def errors(self, status: int, *words: support.Word) -> set[str]:
        rules = self.rules(status, *words, "--only", "gate", "--min-usable", 0)
        return {rule for rule, severity in rules.items() if severity == "error"}

    def test_llvm_profgen_passes_and_equals_produce(self) -> None:
        for command in (LINES, FLOW_SENSITIVE, PROBES):
            built = program(*command, "-no-pie")
            exact = recording(built).lists()
            for text in (exact, timer({item.address: item.address % 97 for item in built.code})):
                with self.subTest(command=command, exact=text == exact):
                    ranges, profile = self.file("ranges", text), self.tmp / "peer"
                    output("llvm-profgen-22", f"--binary={built.path}", f"--unsymbolized-profile={ranges}",
                           "--use-offset=0", f"--output={profile}")
                    self.assertEqual(self.errors(0, profile, "--binary", built.path, "--samples", ranges), set())
                    self.produced(built, text)
                    self.exits(0 if text == exact else 1, "diff", profile, self.tmp / "made", "--ignore", "totals")

    def test_create_gcov_fails_only_for_replacing_the_copies_of_a_call(self) -> None:
        unrolled = SOURCE.replace("clang loop unroll_count(4)", "GCC unroll 4")
        for source, errors in ((SOURCE, set()), (unrolled, {"SAMPLES-TARGETS"})):
            built = program(*GCC, "-no-pie", source=source)
            counts, profile = self.file("counts", recording(built).lists(0x400000, autofdo=True)), self.tmp / "peer"
            output("create_gcov", f"--binary={built.path}", f"--profile={counts}", "--profiler=text",
                   f"--gcov={profile}")
            self.exits(0, "convert", profile, "--for", "gcc-12", "-o", self.tmp / "converted")
            profile = self.tmp / "converted"
            self.assertEqual(self.errors(len(errors), profile, "--binary", built.path, "--samples", counts), errors)

    def test_the_guide(self) -> None:
        trial = support.run(cli.tool("perf"), "record", "-N", "-e", "cpu-clock", "-o", self.tmp / "trial", "true")
        if trial.returncode:
            raise unittest.SkipTest("perf cannot record here")
        guide = (support.ROOT / "docs/producers.md").read_text()
        self.file("hot.c", re.findall(r"```c\n(.*?)```", guide, re.S)[0])
        scripts = [script for script in re.findall(r"```sh\n(.*?)```", guide, re.S) if "perf record" in script]
        self.assertEqual(len(scripts), 2)
        for script in scripts:
            (self.tmp / "hot-fast").unlink(missing_ok=True)
            said = self.ok("env", "-C", self.tmp, f"HOME={self.tmp}", "sh", "-ec",
                           f"PATH={support.SPROF42.parent}:$PATH\n{script}").decode()
            self.assertIn("100.00% of the record counts are usable", said)
            self.assertEqual(self.ok(self.tmp / "hot-fast"), self.ok(self.tmp / "hot"))


if __name__ == "__main__":
    support.main()
