"""The questions that `conform --discriminators` makes of a small table."""
import support
from fixtures import command
from scripted import ScriptedCase, put, writes

START = ("# sprof42 discriminators 1\n"
         "kind use releases value index type attributes factor base duplication copy passes\n")
ROWS = """ordinary both 12-14 2 - - - - 1 0 0 -
fs decode 15 256 - - - - 0 - - 1,0
probe refused 13-13 - 70000 block 0 0 - - - -
"""


class Table(ScriptedCase):
    def table(self, text):
        title, _, rest = text.partition("\n")
        put(self.suite / "discriminators.tsv", title + "\n" + rest.replace(" ", "\t"))

    def test_a_release_gets_the_rows_that_span_it(self):
        self.table(START + ROWS)
        ordinary = {"decode/ordinary-2": "rejected", "encode/ordinary-1-0-0": "rejected"}
        for options, outcomes in [(["--for", "llvm-12"], ordinary), (["--for", "llvm-14"], ordinary),
                                  (["--for", "llvm-13"], {**ordinary, "encode/probe-70000-block-0-0": "pass"}),
                                  ([], {"decode/fs-256": "rejected"})]:
            self.assertEqual(self.results(1, "--discriminators", "false {in} {out}", *options, member="outcome"),
                             outcomes)

    def test_the_first_wrong_field_is_named(self):
        self.table(START + ROWS)
        for answer, said in [('{"kind": "x", "base": 9}', 'kind: found "x", expected "fs"'),
                             ('{"kind": "fs", "index": 1}', "index: found 1, expected nothing"),
                             ('{"kind": "fs", "base": 0, "passes": [1]}', "passes: found [1], expected [1,0]")]:
            subject = command("sh", "-c", writes(answer), "{in}", "{out}")
            self.assertEqual(self.results(1, "--discriminators", subject), {"decode/fs-256": "wrong-value: " + said})

    def test_only_the_first_question_shows_a_missing_program_and_is_not_reported_unasked(self):
        self.table(START + ROWS)
        for failing, status in ("decode", 2), ("encode", 1):
            subject = command("sh", "-c", f'read -r q <"$0"; case $q in *{failing}*) exit 127 ;; esac; exit 1',
                              "{in}", "{out}")
            said = self.runner(status, "conform", "--discriminators", subject, "--for", "llvm-12", "--only", "encode/*")
            self.assertNotIn("decode/", said)

    def test_a_fault_in_the_table_is_placed(self):
        for old, new, said in [("12-14", "12-11", "3: expected releases"), ("12-14", "0-14", "3: expected releases"),
                               ("12-14", "-", "3: expected releases"), ("both", "all", "3: expected the use"),
                               ("both", "refused", "3: expected the use"), (" 256", " -", "4: expected the use"),
                               ("both", "-", '3: found "-", expected the use'), (" 1,0", "", "4: found 11 fields"),
                               (" passes", "", "2: expected the column names"), ("ors 1", "ors 2", "1: found format 2"),
                               ("fs", "\0", "4: found a NUL")]:
            self.table((START + ROWS).replace(old, new))
            self.assertIn("tsv:" + said, self.runner(2, "conform", "--discriminators", "true {in} {out}"))
        self.table(START.splitlines()[0])
        self.assertIn("expected the column names", self.runner(2, "conform", "--discriminators", "true {in} {out}"))


support.main()
