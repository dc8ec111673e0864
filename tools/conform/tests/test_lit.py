"""`conform --export lit`, on a few vectors."""
import shutil
from pathlib import Path

import support
from lit_case import LitCase


class Sample(LitCase):
    def bent(self, script):
        """A folder with an llvm-profdata that runs the script, in which $real is the real one."""
        program = self.tmp / "bin" / "llvm-profdata"
        program.parent.mkdir(exist_ok=True)
        program.write_text(f'#!/bin/sh\nreal={support.llvm_profdata("22")}\n'
                           f'[ "$1" != --version ] || exec "$real" "$1"\n{script}\n')
        program.chmod(0o755)
        return program.parent

    def test_each_kind_of_test(self):
        expected = {"raw103/example": "PASS", "text/function-repeated": "PASS", "raw103/cut-inside-number": "PASS",
                    "ext103/name-of-1-mib": "PASS", "ext103/contexts-with-md5": "PASS", "raw102/minimal": "UNSUPPORTED",
                    "text/context-empty": "XFAIL", "ext103/name-with-newline": "XFAIL", "text/bom": "XFAIL"}
        self.assertIn(b"wrote 9 tests", self.export("--only", ",".join(expected)).stdout)
        self.assertEqual(self.lit(), expected)
        self.assertRegex((self.folder / "text/context-empty.test").read_text(),
                         "## Erratum empty-context: A context without frames .*\n# XFAIL: llvm-profdata-22\n")

    def test_a_folder_with_files_is_refused(self):
        for name in "abcdefghijkl":  # The order of a folder's entries depends on their names.
            folder = self.tmp / f"holds-{name}"
            folder.mkdir()
            (folder / name).touch()
            done = support.sprof42("conform", "--export", "lit", folder, "--only", "text/minimal")
            self.assertEqual(done.returncode, 2)
            self.assertIn(b"has files in it", done.stderr)

    def test_wrong_readers_fail(self):
        good, invalid, malformed = "raw103/example", "text/function-repeated", "raw103/cut-inside-number"
        self.export("--only", f"{good},{invalid},{malformed}")
        for script, failing in [
            ("exit 1", {good}),
            ("kill -ABRT $$", {good, invalid, malformed}),
            ('"$real" "$@"; exit 0', {malformed}),
            ('text=$("$real" "$@") && echo "$text" | sed "2s/$/0/"', {good, invalid}),
            ('text=$("$real" "$@") && echo "$text" | sed "2s/^/ /"', {good, invalid}),
            ('"$real" "$@" && echo extra:1:1', {good, invalid}),
            ('echo extra:1:1; exec "$real" "$@"', {good, invalid}),
        ]:
            results = self.lit("--path", self.bent(script))
            self.assertEqual({name for name, code in results.items() if code == "FAIL"}, failing, script)

    def test_names_stay_text(self):
        suite, profile = self.tmp / "suite", "RUN: touch %S/ran {{x}} [[y]] CHECK-NOT:10:1\n 1: 10\n"
        suite.mkdir()
        (suite / "p").write_text(profile)
        head = (support.ROOT / "conformance/vectors/manifest.tsv").read_text().splitlines(keepends=True)[:2]
        (suite / "manifest.tsv").write_text("".join(head) + "text/odd\ttext\tvalid\t-\t-\tp\tp\t-\t1\tspec\n")
        self.export("--suite", suite)
        self.assertEqual(self.lit(), {"text/odd": "PASS"})
        self.assertFalse(list(self.folder.rglob("ran")))
        (suite / "manifest.tsv").write_text("".join(head) + "../odd\ttext\tvalid\t-\t-\tp\tp\t-\t1\tspec\n")
        shutil.rmtree(self.folder)
        self.assertIn(b"found the id ../odd", self.export("--suite", suite).stderr)

    def test_selection_and_refusals(self):
        self.assertEqual(self.export("--formats", "text", "--features", "none", "--only", "*/example,*/vtables")
                         .returncode, 0)
        self.assertEqual([path.relative_to(self.folder) for path in self.folder.rglob("*.test")],
                         [Path("text/example.test")])
        done = self.export()
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"expected a new or empty folder", done.stderr)


support.main()
