"""`compat` on changes whose effect is known."""
import support
from fixtures import EXAMPLE, RunnerCase, converter

LEVELS = "bytes", "meaning", "old-reads-new", "new-reads-old"


class Compat(RunnerCase):
    def gate(self, status, old, new, *options):
        return self.runner(status, "compat", "--old", old, "--new", new, "--generated", 0, *options)

    def test_each_level_sees_its_own_break(self):
        good, raw, text_only = self.mock("good"), self.mock("raw103"), self.mock("text-only")
        for old, new, broken in [(good, good, ()),
                                 (good, self.mock("comment"), ("bytes",)),
                                 (good, self.mock("misread"), LEVELS),
                                 (text_only, raw, ("bytes", "old-reads-new")),
                                 (raw, text_only, ("bytes", "new-reads-old"))]:
            for level in LEVELS:
                with self.subTest(old=old, new=new, level=level):
                    self.gate(int(level in broken), old, new, "--level", level, "--only", "text/example", "--shrink", 0)

    def test_lost_feature_changes_the_meaning(self):
        text = self.gate(1, self.mock("good"), self.mock("raw103"), "--level", "meaning")
        self.assertIn("the new side changes features\n  example: text/context", text)

    def test_new_refusal_breaks_and_new_acceptance_does_not(self):
        self.assertIn("refuses the input\n  example: text/context",
                      self.gate(1, self.mock("good"), self.mock("declines")))
        self.gate(0, self.mock("declines"), self.mock("good"))

    def test_level_that_cannot_be_judged_does_not_pass(self):
        self.assertIn("could not be judged",
                      self.gate(1, self.mock("garbage"), self.mock("garbage"), "--level", "bytes,old-reads-new"))

    def test_users_file_is_shrunk(self):
        file = self.tmp / "my, [odd] file"
        filler = [b"f%d:9:1\n 1: 4 g:3 h:1\n 2: i:5\n  1: 5\n" % i for i in range(200)]
        file.write_bytes(b"".join(filler[:77]) + b"k:9:1\n 1: 4 g:3 x.isra.0:1\n 2: 5\n" + b"".join(filler[77:]))
        report = self.report(1, "compat", "--old", self.mock("good"), "--new", self.mock("renames"),
                             "--level", "meaning", "--only", "file/*", "--keep", self.tmp / "kept", file)
        [result] = report["results"]
        self.assertEqual(result["shrunk"], "k:9:1\n 1: 4 x.isra.0:1\n")
        self.assertEqual([kept.read_text() for kept in self.tmp.glob("kept/*.shrunk")], [result["shrunk"]])
        self.assertIn(b"example: file/", support.run("sh", "-c", result["reproduce"]).stdout)

    def test_repeats_survive_shrinking(self):
        file = self.tmp / "twice"
        file.write_bytes(EXAMPLE + b"main:1:1\n 7: 1\n")
        report = self.report(1, "compat", "--old", self.mock("good"), "--new", converter("--to", "text"),
                             "--only", "file/*", file)
        self.assertEqual(report["results"][0]["shrunk"], "main:100:1\nmain:1:1\n")

    def test_baseline_accepts_one_change_and_not_the_next(self):
        options = "--baseline", self.tmp / "accepted", "--shrink", 0
        self.gate(0, self.mock("good"), self.mock("comment"), *options, "--update-baseline")
        self.gate(0, self.mock("good"), self.mock("comment"), *options)
        self.assertIn("accepts a different output", self.gate(1, self.mock("good"), self.mock("stamp"), *options))
        self.gate(1, self.mock("good"), self.mock("good"), *options)

    def test_recorded_outputs_stand_in_for_the_old_side(self):
        file, record = self.tmp / "mine", self.tmp / "record"
        file.write_bytes(EXAMPLE)
        self.runner(0, "compat", "--new", self.mock("declines"), "--record", record, "--generated", 0, file)
        against = "compat", "--against", record, "--generated", 0, file, "--new"
        self.assertEqual(self.outcomes(0, *against, self.mock("good")), {"text/context": "skipped"})
        self.assertEqual(self.outcomes(1, *against, self.mock("misread"))["text/example"], "meaning")
        self.assertIn("needs --old", self.runner(2, *against, self.mock("good"), "--level", "old-reads-new"))
        self.assertIn("--feed text", self.runner(2, *against, self.mock("good"), "--feed", "raw103"))
        file.write_bytes(EXAMPLE + b"more:1:1\n")
        self.assertIn("unrecorded", self.outcomes(1, *against, self.mock("good")).values())

    def test_bad_input(self):
        good = self.mock("good")
        for options, said in [(["--new", good], "--old or --against"),
                              (["--old", good], "expected --new"),
                              (["--old", "false {in} {out}", "--new", good], "--old fails on the simplest"),
                              (["--old", good, "--new", "/no/such {in} {out}"], "cannot run /no/such"),
                              (["--old", good, "--new", good, self.tmp / "absent"], "absent"),
                              (["--old", good, "--new", good, "--level", "vibes"], "vibes"),
                              (["--against", self.tmp, "--new", good], "--record wrote")]:
            self.assertIn(said, self.runner(2, "compat", *options))


support.main()
