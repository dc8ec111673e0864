"""The gate ci/suite-version, on a small tree of its own."""
import shutil

import support


class SuiteVersion(support.Case):
    def setUp(self):
        super().setUp()
        for folder in ("ci", "golden", "conformance/vectors"):
            (self.tmp / folder).mkdir(parents=True)
        self.gate = shutil.copy(support.ROOT / "ci" / "suite-version", self.tmp / "ci")
        self.files = [self.tmp / "golden" / "a b.afdo", self.tmp / "conformance/vectors/a.bin"]
        for path in self.files:
            path.write_bytes(b"1")
        self.set_version(1)
        self.refuses("no checksums yet")
        self.ok(self.gate, "--release")
        self.ok(self.gate)

    def set_version(self, version):
        (self.tmp / "conformance/vectors/manifest.tsv").write_text(f"# sprof42 suite {version}\n")

    def refuses(self, cause, *options):
        done = support.run(self.gate, *options)
        self.assertEqual(done.returncode, 1)
        self.assertIn(cause, done.stderr.decode())

    def test_changed_removed_and_added_files_are_named(self):
        for path in self.files:
            path.write_bytes(b"2")
            self.refuses(path.name)
            path.rename(path.with_name("new"))
            self.refuses(path.name)
            path.write_bytes(b"1")
            self.refuses("/new")
            path.with_name("new").unlink()
            self.ok(self.gate)

    def test_only_a_new_version_admits_a_change(self):
        self.files[0].write_bytes(b"2")
        self.refuses("released already", "--release")
        self.set_version(2)
        self.ok(self.gate, "--release")
        self.ok(self.gate)
        self.set_version(1)
        self.refuses("went back")

    def test_a_release_adds_only_its_changes_to_the_list(self):
        checksums = self.tmp / "conformance" / "checksums.txt"
        before = checksums.read_text().splitlines()
        self.files[0].unlink()
        self.set_version(2)
        self.ok(self.gate, "--release")
        after = checksums.read_text().splitlines()
        self.assertEqual(after[:len(before)], before)
        self.assertRegex("|".join(after[len(before):]),
                         r"^2 \w{64} conformance/vectors/manifest.tsv\|2 removed golden/a b.afdo$")
        self.files[0].write_bytes(b"1")
        self.refuses("golden/a b.afdo")

    def test_prose_is_free(self):
        (self.tmp / "golden" / "README.md").write_text("new")
        self.ok(self.gate)


if __name__ == "__main__":
    support.main()
