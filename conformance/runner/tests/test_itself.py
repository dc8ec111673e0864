"""The whole suite, found beside the program, against sprof42 itself."""
import support
from fixtures import converter


class WholeSuite(support.Case):
    def conform(self, *words):
        return support.sprof42("conform", "--max-memory", "none", "--timeout", 60, *words)

    def test_sprof42_reads_every_vector(self):
        done = self.conform("--reader", converter("--lossy", "--to", "ext103"))
        count = len((support.ROOT / "conformance/vectors/manifest.tsv").read_text().splitlines()) - 2
        self.assertRegex(done.stdout.decode(), rf"^sprof42: passes \(suite \d+\): {count} passed, 0 failed\n$")

    def test_sprof42_writes_every_profile(self):
        done = self.conform("--writer", converter("--to", "ext103"), "--feed", "ext103", "--strict")
        self.assertRegex(done.stdout.decode(), r"^sprof42: passes \(suite \d+\): \d{3,} passed, 0 failed\n$")

    def test_constant_subjects_fail(self):
        for program in "true", "false":
            self.assertEqual(self.conform("--reader", program + " {in}").returncode, 1)


support.main()
