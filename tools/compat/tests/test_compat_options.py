"""The options of `compat` that exclude or need one another, and the files that it keeps."""
import shlex

import support
from fixtures import EXAMPLE, MINIMAL, RunnerCase, command, converter

COPY = "cp {in} {out}"
BINARY = converter("--lossy", "--to", "raw103")


def appending(line):
    return command("sh", "-c", f'{{ cat "$0"; echo "{line}"; }} >"$1"', "{in}", "{out}")


class Options(RunnerCase):
    def compat(self, status, *words, only="text/minimal"):
        return self.runner(status, "compat", "--generated", 0, *(["--only", only] if only else []), *words)

    def test_what_cannot_go_together(self):
        compilers = "--old-compiler", "false", "--new-compiler", "false"
        record = "--new", COPY, "--record", self.tmp / "record"
        for said, *choices in [
                ("own cases", *([*compilers, *more] for more in (["--old-decode", COPY], ["--new-decode", COPY],
                                                                 record[2:], ["--level", "bytes"]))),
                ("expected both", compilers[2:]),
                ("expected --old or --against\n", *([*record, *more] for more in (
                    ["--level", "bytes"], ["--old-decode", COPY], ["--approvals", "file"]))),
                ("not both", ["--old", COPY, "--new", COPY, "--against", self.tmp])]:
            for words in choices:
                self.assertIn(said, self.compat(2, *words))

    def test_levels_add_up(self):
        text = self.compat(0, "--old", COPY, "--new", COPY, "--level", "bytes", "--level", "meaning")
        self.assertRegex(text, r"^meaning: holds on 1 of 1 input\nbytes: holds on 1 of 1 input\nformats")

    def test_reproducing_neither_records_nor_approves(self):
        new = appending("# more")
        text = self.compat(0, "--old", COPY, "--new", new, "--record", self.tmp / "record", "--level", "bytes",
                           "--approvals", self.tmp / "approved", "--approve")
        again = shlex.split(text.split("\nreproduce: ")[1].splitlines()[0])
        self.assertEqual(again[-8:], ["--old", COPY, "--new", new, "--level", "bytes", "--only", "text/minimal"])
        self.assertRegex(text, r"\n  example: text/minimal, shrunk from 12 to \d bytes\n")
        self.assertRegex(text, r"\nadded this line to .*\n.*\nsh: passes \(suite 1\): 0 passed, 0 failed, 1 known\n")
        text = self.compat(1, "--against", self.tmp / "record", "--new", COPY)
        self.assertNotIn("--record", text)
        text = self.compat(1, "--new", "false {in} {out}", "--record", self.tmp / "none")
        self.assertIn(f" --record {self.tmp}/none --only text/minimal\n", text)
        self.assertEqual(list((self.tmp / "none").iterdir()), [])

    def test_approving_adds_one_whole_line(self):
        file = self.tmp / "approved"
        words = "--old", COPY, "--new", appending("# more"), "--level", "bytes", "--approvals", file, "--shrink", 0
        for before, kept in ("", ""), ("# a\n", "# a\n"), ("# a", "# a\n"):
            file.write_text(before)
            self.compat(0, *words, "--approve")
            self.assertRegex(file.read_text(), rf"\A{kept}only the new output breaks TEXT-COMMENT \[\w{{16}}\]\n\Z")
        once = file.read_text()
        report = self.report(0, "compat", "--generated", 0, "--only", "text/minimal", *words[:-2], "--approve")
        self.assertEqual(file.read_text(), once)
        self.assertEqual([(row["status"], row.get("shrunk")) for row in report["results"]], [("known", None)])

    def test_a_baseline_gets_no_approval(self):
        words = "--old", COPY, "--new", appending("# more"), "--baseline", self.tmp / "known", "--level", "bytes"
        self.compat(0, *words[:2], "--new", COPY, *words[4:], "--update-baseline")
        self.assertNotIn("--approvals", self.compat(1, *words))
        self.assertNotIn("--approvals", self.compat(0, *words, "--update-baseline"))

    def test_a_run_in_which_nothing_worked_cannot_be_approved(self):
        file = self.tmp / "approved"
        self.compat(1, "--old", COPY, "--new", "false {in} {out}", "--approvals", file, "--approve")
        self.assertFalse(file.exists())

    def test_a_record_names_its_files_by_the_letters_and_digits_of_the_last_part_of_an_id(self):
        for name, stem in ("my.app.v1_b", "my-app-v1-b"), (".x", "-x"), ("n" * 81, "n" * 80):
            file, folder = self.tmp / name, self.tmp / f"record{stem}"
            file.write_bytes(EXAMPLE)
            self.compat(0, "--new", COPY, "--record", folder, file, only="file/*")
            self.assertEqual({path.stem[:-17] for path in folder.glob("*.out")}, {"minimal", stem})

    def test_the_example_is_the_users_file_only_if_it_can_be_shrunk(self):
        file = self.tmp / "mine"
        file.write_bytes(EXAMPLE)
        words = "--old", COPY, "--new", appending("# more"), "--level", "bytes", file
        self.assertIn("example: file/", self.compat(1, *words, only="text/minimal,file/*"))
        self.assertIn("example: text/minimal", self.compat(1, *words, "--shrink", 0, only="text/minimal,file/*"))

    def test_only_the_user_may_choose_inputs_that_judge_no_level(self):
        picky = command("sh", "-c", '! grep -q x "$0" && cp "$0" "$1"', "{in}", "{out}")
        self.compat(0, "--old", picky, "--new", picky, only="text/broken")
        rows = (self.suite / "manifest.tsv").read_text().splitlines(keepends=True)
        (self.suite / "manifest.tsv").write_text("".join(rows[:2] + [row for row in rows if "text/broken" in row]))
        self.assertIn("no level could be judged", self.compat(1, "--old", picky, "--new", picky, only=None))
        self.compat(0, "--new", picky, "--record", self.tmp / "record", only=None)
        self.assertIn("no level could be judged",
                      self.compat(1, "--against", self.tmp / "record", "--new", picky, only=None))

    def test_a_record_has_its_layout_and_is_renewed_in_place(self):
        folder = self.tmp / "record"

        def record(new, *words):
            self.compat(0, "--new", new, "--record", folder, *words, only="text/minimal,text/context")
            return {path.name.split("-")[0] + path.suffix: path.read_bytes() for path in folder.iterdir()}

        files = record(COPY, "--new-decode", appending("# read"))
        self.assertEqual((files["record"], files["minimal.out"], files["minimal.reread"]),
                         (b"# sprof42 record 1\nsuite 1\nfeed text\ndecoded\n", MINIMAL, MINIMAL + b"# read\n"))
        files = record(self.mock("declines"))
        self.assertEqual(files["record"], b"# sprof42 record 1\nsuite 1\nfeed text\n")
        self.assertEqual(set(files), {"record", "minimal.out", "minimal.reread", "context.refused"})
        self.assertIn("cannot create", self.compat(2, "--new", COPY, "--record", folder / "record" / "below"))

    def test_an_old_decoder_reads_for_a_record(self):
        folder = self.tmp / "record"
        self.compat(0, "--new", BINARY, "--record", folder)
        against = "--against", folder, "--new", BINARY, "--level", "old-reads-new", "--old-decode"
        self.assertIn("old-reads-new: holds on 1 of 1", self.compat(0, *against, converter("--to", "text")))
        self.assertIn("--old-decode gives no profile", self.compat(2, *against, "false {in} {out}"))
        [output] = folder.glob("*.out")
        output.unlink()
        output.mkdir()
        self.assertIn("cannot read", self.compat(2, *against[:4]))


support.main()
