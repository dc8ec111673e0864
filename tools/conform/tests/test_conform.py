"""`conform` against subjects whose faults are known."""
import os
import xml.etree.ElementTree as ElementTree

import support
from fixtures import EXAMPLE, VECTORS, RunnerCase, command

REFUSED = ("text/broken", "raw102/cut", "unknown/version")


class Reader(RunnerCase):
    def read(self, status, kind, *options):
        return self.outcomes(status, "conform", "--reader", self.mock(kind), *options)

    def test_good_reader_passes_everything(self):
        report = self.report(0, "conform", "--reader", self.mock("good"))
        self.assertEqual(report["totals"], {"passed": len(VECTORS), "failed": 0, "known": 0, "newer": 0, "skipped": 0})

    def test_accepting_everything_fails(self):
        self.assertEqual(self.outcomes(1, "conform", "--reader", "true {in}"),
                         {"text/broken": "accepted", "raw102/cut": "accepted"})

    def test_refusing_everything_fails(self):
        self.assertEqual(self.report(1, "conform", "--reader", "false {in}")["totals"]["passed"], 0)
        self.runner(1, "conform", "--reader", "false {in}", "--only", "malformed")
        self.runner(1, "conform", "--reader", "false {in}", "--unsupported-exit", 1)
        self.assertEqual(self.outcomes(1, "conform", "--reader", "false {in}", "--formats", "raw102")["raw102/minimal"],
                         "rejected")

    def test_crash_is_no_rejection(self):
        self.assertEqual(self.read(1, "crash-on-refusal"), dict.fromkeys(REFUSED, "crash"))

    def test_misread_names_the_difference(self):
        self.assertEqual(self.read(1, "misread"), {"text/example": "misread"})
        self.assertIn("main: record at 1.0: found 11, expected 10",
                      self.runner(1, "conform", "--reader", self.mock("misread")))

    def test_unreadable_output_is_no_misread(self):
        for kind in "garbage", "fifo":
            self.assertEqual(self.read(1, kind, "--only", "valid")["text/example"], "bad-output")

    def test_only_what_the_output_holds_is_compared(self):
        self.assertEqual(self.read(0, "raw103"), {})

    def test_missing_format_is_reported_once(self):
        self.assertEqual(self.read(0, "text-only"), {"raw102/minimal": "not-implemented", "raw102/cut": "skipped"})
        self.assertIn("SKIP raw102/minimal: ", self.runner(0, "conform", "--reader", self.mock("text-only")))
        self.assertEqual(self.read(1, "text-only", "--formats", "text,raw102"), {"raw102/minimal": "rejected"})

    def test_unclaimed_vectors_are_skipped(self):
        self.assertEqual(self.read(0, "good", "--formats", "text", "--features", "none"),
                         dict.fromkeys(["raw102/minimal", "raw102/cut", "text/context"], "skipped"))

    def test_declining_is_neither_pass_nor_failure(self):
        self.assertEqual(self.read(0, "declines", "--unsupported-exit", 9), {"text/context": "unsupported"})
        self.assertEqual(self.read(1, "declines"), {"text/context": "rejected"})

    def test_subject_cannot_spoil_the_suite(self):
        self.read(0, "vandal")
        self.assertEqual((self.suite / "text-example").read_bytes(), EXAMPLE)

    def test_selection(self):
        for options, wanted in [(["--only", "raw102"], {"raw102/cut", "raw102/minimal"}),
                                (["--only", "DUP-FUNCTION,*/cut"], {"text/twice", "raw102/cut"}),
                                (["--only", "malformed", "--ignore", "FILE-*"], {"text/broken"})]:
            report = self.report(0, "conform", "--reader", self.mock("good"), *options)
            self.assertEqual({row["id"] for row in report["results"]}, wanted)


class Writer(RunnerCase):
    def write(self, status, subject, *options):
        return self.outcomes(status, "conform", "--writer", subject, "--generated", 0, *options)

    def test_faults_that_always_fail(self):
        for kind, outcome in [("misread", "miswritten"), ("trailing-space", "nonconforming"),
                              ("garbage", "bad-output")]:
            self.assertEqual(self.write(1, self.mock(kind))["profile/text/example"], outcome)
        self.assertEqual(self.write(1, "true {in} {out}")["profile/text/minimal"], "bad-output")
        self.assertEqual(self.write(1, "false {in} {out}")["profile/text/minimal"], "rejected")

    def test_faults_that_fail_only_when_strict(self):
        only = "--only", "text/example"
        for subject, outcome in [(self.mock("stamp"), "nondeterministic"), (self.mock("comment"), "non-canonical"),
                                 ("cp {in} {out}", "order-dependent")]:
            self.assertEqual(self.write(1, subject, "--strict", *only), {"profile/text/example": outcome})
            self.assertIn("NOTE profile/text/example: " + outcome,
                          self.runner(0, "conform", "--writer", subject, *only))

    def test_every_feed_can_be_shuffled(self):
        for feed in "raw102", "raw103", "ext103", "gcov2":
            found = self.outcomes(1, "conform", "--writer", "cp {in} {out}", "--strict", "--feed", feed,
                                  "--generated", 3, "--only", "generated/*")
            self.assertEqual(set(found.values()), {"order-dependent"}, feed)

    def test_may_refuse_what_its_format_cannot_hold(self):
        self.assertEqual(self.write(0, self.mock("exact-raw")), {"profile/text/context": "unsupported"})


class Baseline(RunnerCase):
    def setUp(self):
        super().setUp()
        self.file = self.tmp / "known"

    def gate(self, status, kind, *options):
        return self.runner(status, "conform", "--reader", self.mock(kind), "--baseline", self.file, *options)

    def listing(self, *entries):
        return "".join(line + "\n" for line in ("# sprof42 baseline 1", "suite 1", "mode reader", *entries))

    def test_update_then_pass(self):
        self.gate(0, "misread", "--update-baseline")
        self.assertEqual(self.file.read_text(), self.listing("text/example misread"))
        self.assertIn("1 known", self.gate(0, "misread"))

    def test_each_departure_fails(self):
        for entries, kind, said in [([], "misread", "FAIL text/example: misread"),
                                    (["text/example misread"], "good", "pass; the baseline expects misread"),
                                    (["text/example crash"], "misread", "the baseline expects crash"),
                                    (["text/gone crash"], "good", "FAIL text/gone: the baseline lists it"),
                                    ([], "text-only", "FAIL raw102/minimal: not-implemented")]:
            self.file.write_text(self.listing(*entries))
            self.assertIn(said, self.gate(1, kind))

    def test_entry_may_allow_several_outcomes(self):
        self.file.write_text(self.listing("text/example pass,misread"))
        self.gate(0, "good")
        self.gate(0, "misread")

    def test_newer_vector_is_reported_and_does_not_fail(self):
        self.write_suite(newer="text/example")
        self.file.write_text(self.listing())
        self.assertIn("NEWER text/example: misread", self.gate(0, "misread"))
        self.gate(0, "misread", "--update-baseline")
        self.assertIn("suite 2\n", self.file.read_text())

    def test_entry_of_a_vector_that_changed_since_binds_no_more(self):
        self.write_suite(newer="text/example")
        self.file.write_text(self.listing("text/example crash"))
        self.gate(0, "good")
        self.assertIn("NEWER text/example: misread", self.gate(0, "misread"))
        self.file.write_text(self.listing("text/example crash").replace("suite 1", "suite 2"))
        self.gate(1, "good")

    def test_update_keeps_comments_and_what_did_not_run(self):
        kept = "# ticket 7", "# is open", "raw102/cut crash # since May", "text/example crash # why", "# end"
        text = self.listing(*kept[:3], "text/gone hang", "", *kept[3:])
        self.file.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        self.gate(0, "misread", "--update-baseline", "--only", "text")
        self.assertEqual(self.file.read_text(), self.listing(*kept).replace("example crash", "example misread"))

    def test_subject_that_does_nothing_gets_no_baseline(self):
        self.runner(1, "conform", "--reader", "false {in}", "--baseline", self.file, "--update-baseline")
        self.assertFalse(self.file.exists())

    def test_broken_baseline_is_named_and_kept(self):
        for text, said in [("text/example misread\n", 'known:1: found "text/example misread"'),
                           (self.listing("text/example"), "known:4: found only"),
                           (self.listing("text/example sulks"), 'known:4: found "sulks"'),
                           (self.listing("text/example crash badly"), 'known:4: found "badly"'),
                           (self.listing("a crash", "a hang"), "a is listed twice"),
                           (self.listing().replace("reader", "writer"), "mode writer"),
                           (self.listing().replace("suite 1", "suite 9"), "suite 9"),
                           (self.listing().replace("baseline 1", "baseline 2"), "format 2"),
                           ("#\0", "NUL")]:
            self.file.write_text(text)
            self.assertIn(said, self.gate(2, "good", "--update-baseline"))
            self.assertEqual(self.file.read_text(), text)


class Reports(RunnerCase):
    def paste(self, line):
        return support.run("bash", "-c", 'cd "$0" && ' + line, self.tmp)

    def test_printed_commands_reproduce(self):
        subject = self.mock("misread") + " " + command("$(touch oops); it's~\n\x1b\\")
        for mode, options in ("--reader", []), ("--writer", ["--keep", self.tmp / "kept files"]):
            text = self.runner(1, "conform", mode, subject, "--only", "text/example", *options)
            commands = dict(line.strip().split(": ", 1) for line in text.splitlines() if line.startswith("  "))
            self.assertIn(r"$'$(touch oops); it\047s~\012\033\134'", commands["or directly"])
            again = self.paste(commands["reproduce"])
            self.assertEqual((again.returncode, again.stdout.decode().splitlines()[0]), (1, text.splitlines()[0]))
            self.assertEqual(self.paste(commands["or directly"]).returncode, 0)
            self.assertEqual((self.tmp / "sprof42-out.prof").read_bytes(), EXAMPLE.replace(b"1: 10", b"1: 11"))
            self.assertFalse((self.tmp / "oops").exists())

    def test_what_a_subject_prints_stays_text(self):
        words = "conform", "--reader", self.mock("rude"), "--name", "<i>\x1b"
        for kind in "text", "github", "html", "tsv":
            self.assertNotIn("\x1b", self.runner(1, *words, "--report", kind))
        self.assertNotIn("<i>", self.runner(1, *words, "--report", "html"))
        suites = ElementTree.fromstring(self.runner(1, *words, "--report", "junit"))
        self.assertEqual(suites.attrib.keys(), {"name", "tests", "failures", "errors"})  # all that Jenkins allows
        suite, = suites
        self.assertEqual(suite.get("skipped"), "0")
        self.assertEqual((suite.get("tests"), len(suite), suite.get("failures")), ("8", 8, "1"))
        self.assertEqual(suite.find("*[@name='text/example']/failure").get("message"),
                         'rejected: exit 1: \\x1b[31m<b>"&\\xff in.prof')


class HiddenCrashes(RunnerCase):
    def test_a_crash_is_no_refusal(self):
        for ending in "sh -c 'kill -SEGV $$'; exit", "echo '==1==ERROR: AddressSanitizer: SEGV' >&2; exit 1":
            reader = command("sh", "-c", f'"$0" check "$1" >/dev/null 2>&1 || {{ {ending}; }}', support.SPROF42, "{in}")
            self.assertEqual(self.outcomes(1, "conform", "--reader", reader, "--only", "text/broken"),
                             {"text/broken": "crash"})

    def test_a_reader_without_output_is_said_to_be_unchecked(self):
        self.assertIn("was not compared", self.runner(0, "conform", "--reader", "true {in}", "--only", "valid"))


class BadInput(RunnerCase):
    def test_cause_is_said_once(self):
        for options, said in [(["--reader", "/no/such {in}"], "cannot run /no/such: No such file"),
                              (["--reader", command(self.suite / "text-example", "{in}")], "Permission denied"),
                              (["--reader", "env no-such-program {in}"], "no-such-program"),
                              (["--reader", "true {input}"], "placeholder {input}"),
                              (["--reader", "true"], "no {in}"),
                              (["--writer", "true {in}"], "no {out}"),
                              (["--reader", "cat {in} > {out}"], "no shell"),
                              (["--reader", "true '{in}"], "closing '"),
                              (["--reader", " "], "empty"),
                              (["--reader", "true {in}", "--writer", "true {in} {out}"], "expected one"),
                              (["--reader", "true {in}", "--only", "text,nothing"], "'nothing' matches nothing"),
                              (["--reader", "true {in}", "--only", "text", "--formats", "gcov2"],
                               "nothing is selected"),
                              (["--reader", "true {in}", "--features", "colour"], "colour"),
                              (["--reader", "true {in}", "--timeout", "soon"], "soon"),
                              (["--reader", "true {in}", "--baseline", self.tmp / "no"], "--update-baseline creates"),
                              (["--reader", "true {in}", "--suite", self.tmp], "manifest.tsv"),
                              ([], "expected --reader, --writer")]:
            text = self.runner(2, "conform", *options)
            self.assertIn(said, text)
            self.assertLessEqual(text.count("\n"), 2, text)

    def test_damaged_suite_is_no_verdict_on_the_subject(self):
        os.remove(self.suite / "text-twice")
        self.assertIn("text-twice", self.runner(2, "conform", "--reader", self.mock("good")))
        manifest = self.suite / "manifest.tsv"
        manifest.write_text(manifest.read_text().replace("\tinvalid", "\tdubious"))
        self.assertIn('manifest.tsv:6: found "dubious"', self.runner(2, "conform", "--reader", "true {in}"))

    def test_words_are_cut_as_a_shell_would(self):
        script = """sh -c 'printf "[%s]" "$@" >"$0"' """ + command(self.tmp / "words")
        self.runner(0, "conform", "--only", "text/minimal", "--reader",
                    script + r"""  a\ b   '' "c\"'"d $HOME * ={in}""")
        self.assertRegex((self.tmp / "words").read_text(), r"""^\[a b]\[]\[c"'d]\[\$HOME]\[\*]\[=/.*/in.prof]$""")


support.main()
