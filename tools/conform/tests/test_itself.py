"""The whole suite, found beside the program, against sprof42 itself."""
import support
from fixtures import command, converter


class WholeSuite(support.Case):
    def conform(self, *words):
        return support.sprof42("conform", "--max-memory", "none", "--timeout", 60, *words)

    def test_sprof42_reads_every_vector(self):
        done = self.conform("--reader", converter("--lossy", "--to", "ext103"))
        count = len((support.ROOT / "conformance/vectors/manifest.tsv").read_text().splitlines()) - 2
        self.assertRegex(done.stdout.decode(), rf"^sprof42: passes \(suite \d+\): {count} passed, 0 failed\n$")

    def test_sprof42_writes_every_profile(self):
        done = self.conform("--writer", converter("--to", "ext103"), "--feed", "ext103", "--strict")
        # --feed ext103 cannot carry text/probed-inlinee-in-context, nor 11 profiles with files or timestamps.
        self.assertRegex(done.stdout.decode(), r"^sprof42: passes .*: \d{3,} passed, 0 failed, 12 skipped\n$")

    def test_loss_that_the_format_forces_excuses_no_other(self):
        """The vector has checksum 5 on its context and 7 on the inlinee, where ext103 has no room for one."""
        for checksum, status, said in [(5, 0, "1 passed, 0 failed"), (6, 1, "checksum: found 6, expected 5")]:
            text, out = self.tmp / "text", self.tmp / f"out-{checksum}"
            text.write_text(f"[f:1 @ g]:10:1\n 1: h:10\n  1: 10\n !CFGChecksum: {checksum}\n")
            self.assertEqual(support.sprof42("convert", text, "--to", "ext103", "-o", out).returncode, 0)
            done = self.conform("--reader", command("sh", "-c", 'cp "$0" "$2"', out, "{in}", "{out}"),
                                "--only", "text/probed-inlinee-in-context")
            self.assertEqual(done.returncode, status, done.stdout)
            self.assertIn(said, done.stdout.decode())

    def test_constant_subjects_fail(self):
        for program in "true", "false":
            self.assertEqual(self.conform("--reader", program + " {in}").returncode, 1)


support.main()
