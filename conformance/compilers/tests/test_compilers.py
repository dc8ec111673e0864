"""The counts that are read back are those of the records that fit the source, and no others."""
import sys

import cli
import support

sys.path.insert(0, str(support.ROOT / "conformance/compilers"))
import compilers  # noqa: E402

SOURCE = """\
void mark(int);
void work(int n) {
    if (n > 0)
        mark(1);
    mark(2);
}
void idle(void) { mark(3); }
"""
PROFILE = "work:9000:1000\n 1: 1000\n 2: 701\n 3: 1000\n 40: 333\n"


class Applied(support.Case):
    def compiled(self, command, profile, *arguments):
        (self.tmp / "app.c").write_text(SOURCE)
        path = self.tmp / "app.prof"
        path.write_bytes(profile)
        return compilers.compile_with(compilers.identify(command), path, ["-O2", "-g", "app.c", "-S", *arguments],
                                      self.tmp)

    def for_gcc(self, release):
        return self.ok(support.SPROF42, "convert", "-", "--for", f"gcc-{release}", "--lossy", "-o", "-",
                       stdin=PROFILE.encode())

    def test_clang(self):
        outcome = self.compiled(cli.tool("clang-22"), PROFILE.encode(), "-emit-llvm")
        self.assertEqual((outcome.failure, outcome.counts), ("", {1000, 701}))
        self.assertEqual(outcome.entry_counts(), {"work": 1000, "idle": -1})
        self.assertEqual(sorted(path.name for path in self.tmp.iterdir()), ["app.c", "app.prof"])

    def test_gcc_12(self):
        outcome = self.compiled(cli.tool("gcc-12"), self.for_gcc(12))
        self.assertEqual((outcome.failure, outcome.counts), ("", {1000, 701}))

    def test_a_refused_profile(self):
        outcome = self.compiled(cli.tool("clang-22"), b"no profile")
        self.assertEqual((outcome.failure, outcome.counts), ("exit status 1", set()))
        self.assertIn("app.prof", outcome.messages)

    def test_what_is_no_compiler(self):
        for command, reason in (("true", "neither clang nor GCC"), (str(self.tmp / "absent"), "cannot run")):
            with self.assertRaisesRegex(compilers.Unusable, reason):
                compilers.identify(command)

    def test_a_command_that_does_not_end(self):
        self.assertEqual(compilers.execute(["sleep", "60"], self.tmp, 0.05), ("no end after 0.05 seconds", ""))


if __name__ == "__main__":
    support.main()
