"""The runner's side of `conform --compiler`. A script stands in for the Python that would try each case."""
import os
from unittest import mock

import support
from scripted import ScriptedCase, put

# Its arguments end with the question, the answer, the folder to keep and the compiler's words.
PYTHON = r"""#!/bin/sh
read -r id <"$4"
case $id in
raw102/minimal | text/later) printf 'unsupported\nnot known\nfirst\n' ;;
raw103/minimal) printf 'hang\nslow\nstill\n' ;;
raw104/minimal) kill -9 $$ ;;
text/slow) printf 'hang\nslow\nstill\n' ;;
text/words) printf 'misread\n%s\n%s\nsecond\n' "keep=${6##*/}" "$# $7,$8" ;;
text/lost) exit 1 ;;
*) printf 'pass\n\n' ;;
esac >"$5"
"""
CASES = [("minimal", "text,raw102,raw103,raw104,gcov1", "-"), ("plain", "text,raw102,raw103,raw104", "-"),
         ("later", "text", "-"), ("slow", "text", "-"), ("words", "text", "-"), ("lost", "text", "probes")]


class Cases(ScriptedCase):
    def setUp(self):
        super().setUp()
        self.table = put(self.install() / "compiler-cases/cases.tsv", "# sprof42 compiler cases 1\ncolumns\n"
                         + "".join("\t".join([*case, *"----"]) + "\n" for case in CASES))
        put(self.tmp / "python3", PYTHON).chmod(0o755)
        patch = mock.patch.dict(os.environ, PATH=f"{self.tmp}:{os.environ['PATH']}")
        patch.start()
        self.addCleanup(patch.stop)

    def test_a_format_is_given_up_if_its_minimal_case_is_unknown_or_hangs(self):
        given_up = "skipped: the simplest input failed or was skipped"
        self.assertEqual(self.results(1, "--compiler", "cc -O2", "--features", "none"), {
            "gcov1/minimal": "pass", "raw102/minimal": "not-implemented: not known: first", "raw102/plain": given_up,
            "raw103/minimal": "hang: slow: still", "raw103/plain": given_up,
            "raw104/minimal": "crash: the compiler does not finish: died of signal 9 (Killed)", "raw104/plain": "pass",
            "text/minimal": "pass", "text/plain": "pass", "text/later": "unsupported: not known: first",
            "text/slow": "hang: slow: still", "text/words": "misread: keep=: 8 cc,-O2",
            "text/lost": "skipped: --features lacks probes"})

    def test_a_hang_on_another_case_is_a_failure_that_a_baseline_can_list(self):
        self.assertEqual(self.results(0, "--compiler", "cc", "--only", "text/slow", "--baseline", self.tmp / "known",
                                      "--update-baseline", member="status"), {"text/slow": "known"})

    def test_the_script_learns_where_to_keep_files(self):
        self.assertEqual(self.results(1, "--compiler", "cc", "--only", "text/words", "--keep", self.tmp),
                         {"text/words": "misread: keep=text_words.files: 7 cc,"})

    def test_no_answer_is_no_verdict(self):
        self.assertIn("cannot give text/lost to the compiler", self.runner(2, "conform", "--compiler", "cc",
                                                                           "--only", "text/lost"))

    def test_a_damaged_table_is_named(self):
        whole = self.table.read_text()
        for text, said in [(whole.replace("cases 1", "cases 2"), ":1: found format 2"), ("\0", ":1: found a NUL"),
                           (whole.replace("later\t", ""), ":5: found 6 fields")]:
            self.table.write_text(text)
            self.assertIn("cases.tsv" + said, self.runner(2, "conform", "--compiler", "cc"))

    def test_a_compiler_has_no_placeholder(self):
        for name in "in", "out", "binary", "samples":
            self.assertIn("found a placeholder", self.runner(2, "conform", "--compiler", f"cc {{{name}}}"))


support.main()
