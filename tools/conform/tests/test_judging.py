"""The verdict on each thing that a reader, a writer or a checker can do."""
import os

import support
from fixtures import CONTEXT, MINIMAL, RAW_MINIMAL, command
from scripted import KILLED, OBEY, ScriptedCase, Vector, put, writes

CLASSES = "valid", "informative", "non-canonical", "suspicious", "invalid", "malformed", "unsupported"
OTHER = b"f:1:1\n 1: 2\n"
MISCOUNT = "f: record at 1.0: found 2, expected 1"


class Judging(ScriptedCase):
    def assert_judged(self, rows, *words, member="message"):
        """Each row is a vector, and what its result must have."""
        self.vectors({f"text/{number:02}": vector for number, (vector, _) in enumerate(rows)})
        found = self.results(1, *words, member=member).values()
        self.assertEqual([(vector, it) for (vector, _), it in zip(rows, found)], rows)


class Reader(Judging):
    def test_each_ending_on_each_class(self):
        outcomes = {writes(MINIMAL): ["pass"] * 5 + ["accepted", "pass"],
                    writes(OTHER): ["misread"] * 5 + ["accepted", "pass"],
                    "exit 0": ["bad-output"] * 5 + ["accepted", "pass"],
                    "exit 1": ["rejected"] * 4 + ["pass"] * 3,
                    "exit 9": ["unsupported"] * 6 + ["pass"],
                    KILLED: ["crash"] * 7}
        self.assert_judged([(Vector(script, kind), outcome) for script in outcomes
                            for kind, outcome in zip(CLASSES, outcomes[script])],
                           "--reader", OBEY, "--unsupported-exit", 9, member="outcome")

    def binary(self, text):
        return self.ok(support.SPROF42, "convert", "-", "--lossy", "--to", "ext103", stdin=text)

    def test_only_a_loss_that_the_format_forces_is_excused(self):
        probed = b"[f:1 @ g]:10:1\n 1: h:10\n  1: 10\n  !CFGChecksum: 7\n !CFGChecksum: 5\n"
        empty = support.ROOT / "conformance/vectors/ext103/probes-flag-without-functions.bin"
        self.assert_judged([
            (Vector(writes(self.binary(probed)), meaning=probed), "pass"),
            (Vector(writes(self.binary(probed.replace(b"5", b"6"))), meaning=probed), "misread"),
            (Vector(writes(RAW_MINIMAL), meaning=MINIMAL + b" !CFGChecksum: 5\n"), "pass"),
            (Vector(writes(MINIMAL), meaning=MINIMAL + b" !CFGChecksum: 5\n"), "misread"),
            (Vector(writes(""), meaning=empty.read_bytes()), "pass"),
            (Vector(writes(""), meaning=MINIMAL), "misread"),
            (Vector(writes(MINIMAL.replace(b"f", b"g")), meaning=RAW_MINIMAL.replace(b"f\0", b"\n\0")), "bad-output"),
            (Vector(writes("{f}:1:1\n 1: 1\n"), meaning=b"{f}:1:1\n 1: 1\n"), "pass"),
        ], "--reader", OBEY, member="outcome")

    def test_a_refusal_is_excused_if_the_format_of_its_output_cannot_hold_the_file(self):
        newline = RAW_MINIMAL.replace(b"f\0", b"\n\0")
        self.vectors({"text/minimal": Vector(MINIMAL), "text/other": Vector(OTHER), "text/junk": Vector("junk"),
                      "raw102/newline": Vector(newline)})
        reader = command("sh", "-c", 'case $(cat "$0") in *"1: 1") cp "$0" "$1" ;; *) eval "$2" ;; esac',
                         "{in}", "{out}")
        self.assertEqual(self.results(1, "--reader", reader + " false", member="outcome"), {
            "text/minimal": "pass", "text/other": "rejected", "text/junk": "rejected", "raw102/newline": "unsupported"})
        self.assertEqual(self.results(1, "--reader", f"{reader} '{KILLED}'", member="outcome")["raw102/newline"],
                         "crash")

    def test_an_expected_file_that_cannot_be_read_is_no_verdict(self):
        self.vectors({"text/a": Vector(writes(MINIMAL), meaning=b"junk")})
        self.assertIn("an expected file that cannot be read", self.runner(2, "conform", "--reader", OBEY))
        self.assertIn("meaning-0.prof: ", self.runner(2, "conform", "--writer", OBEY, "--generated", 0))


class Writer(ScriptedCase):
    def write(self, status, scripts, *options):
        """The result of a writer that runs the next script each time."""
        self.vectors({"text/a": Vector()})
        for number, script in enumerate(scripts):
            put(self.tmp / f"turn{number}", script if isinstance(script, str) else writes(script))
        writer = command("sh", "-c", 'read n <"$0"; echo $((n + 1)) >"$0"; . "$0$n"', put(self.tmp / "turn", "0\n"),
                         "{out}", "{in}")
        (result,) = self.report(status, "conform", "--writer", writer, "--generated", 0, *options)["results"]
        self.assertEqual(int((self.tmp / "turn").read_text()), len(scripts))
        return result

    def test_each_of_the_three_runs_must_be_right(self):
        for script, outcome, said in [("exit 1", "rejected", "exit 1"), (OTHER, "miswritten", MISCOUNT),
                                      ("", "bad-output", "wrote no {out}, and exit 0"),
                                      (b"junk", "bad-output", "{out} cannot be read: "),
                                      (b"f:1:1 \n 1: 1\n", "nonconforming", "")]:
            for turn, when in enumerate(["", "on a second run: ", "with the input shuffled: "]):
                message = self.write(1, [MINIMAL] * turn + [script])["message"]
                self.assertTrue(message.startswith(f"{outcome}: {when}{said}"), message)

    def test_another_meaning_outweighs_a_broken_rule_on_a_later_run(self):
        self.assertEqual(self.write(1, [MINIMAL, OTHER.replace(b"\n", b" \n")])["outcome"], "miswritten")

    def test_a_broken_rule_is_named_once(self):
        for content, outcome, rule in [(b"", "bad-output", "FILE-EMPTY"),
                                       (MINIMAL * 2, "nonconforming", "DUP-FUNCTION")]:
            result = self.write(1, [content])
            self.assertEqual((result["outcome"], result["rule"], result["message"].count(f"[{rule}]")),
                             (outcome, rule, 1))
            self.assertNotIn("command", result)

    def test_the_first_blemish_gives_the_outcome_and_all_are_told(self):
        late, early = MINIMAL + b"#\n", b"#\n" + MINIMAL
        for outputs, outcome, said in [
                ([MINIMAL, late, early], "nondeterministic", r"a second run gave other bytes from offset 0xc$"),
                ([MINIMAL, late, MINIMAL], "nondeterministic", r"a second run gave other bytes from offset 0xc$"),
                ([MINIMAL, MINIMAL, early], "order-dependent", r"the shuffled input gave other bytes from offset 0x0$"),
                ([late, late, MINIMAL], "order-dependent", r"the shuffled .* 0xc; \w.* \[TEXT-COMMENT]$"),
                ([late, late, late], "non-canonical", r"\w.* \[TEXT-COMMENT]$")]:
            result = self.write(1, outputs, "--strict")
            self.assertEqual(result["outcome"], outcome)
            self.assertRegex(result["message"], f"^{outcome}: {said}")
        self.assertEqual(self.write(0, [MINIMAL] * 3, "--strict")["message"], "pass")

    def test_the_files_of_a_tolerated_blemish_are_kept(self):
        result = self.write(0, [MINIMAL + b"#\n"] * 3, "--keep", self.tmp / "kept")
        self.assertEqual((result["outcome"], result["note"], result["rule"]), ("pass", "non-canonical", "TEXT-COMMENT"))
        self.assertEqual(sorted(os.listdir(self.tmp / "kept")),
                         [f"profile_text_a.{name}" for name in ("in", "out", "shuffled")])

    def test_only_a_refusal_or_a_flood_of_the_simplest_input_ends_the_run(self):
        self.vectors({"text/minimal": Vector(), "text/other": Vector(meaning=CONTEXT)})
        for script, first, other in [("exit 9", "rejected", "skipped"), ("printf %099d 0", "flood", "skipped"),
                                     (KILLED, "crash", "crash")]:
            found = self.results(1, "--writer", command("sh", "-c", script, "{in}", "{out}"), "--generated", 0,
                                 "--unsupported-exit", 9, "--max-output", 50, member="outcome")
            self.assertEqual(found, {"profile/text/minimal": first, "profile/text/other": other})


class Checker(Judging):
    def test_each_status_on_each_class(self):
        self.assert_judged([(Vector(f"exit {status}", kind), "pass" if status == right else "wrong-verdict")
                            for kind, right in zip(CLASSES, [0, 0, 0, 0, 1, 1, 3]) for status in range(4)],
                           "--checker", "sh {in}", member="outcome")

    def test_a_rule_is_named_by_a_whole_word(self):
        words = {"TEXT-TAB": True, "(TEXT-TAB)": True, "31mTEXT-TAB": True, "TEXT-TABS TEXT-TAB.": True,
                 "XTEXT-TAB": False, "_TEXT-TAB": False, "1TEXT-TAB": False, "TEXT-TAB_": False, "TEXT-TABs": False,
                 "TEXT-TAB-X": False, "TEXT-TA": False}
        self.assert_judged([(Vector(f"printf '{word}'; exit 1", "malformed", "TEXT-TAB"),
                             "pass" if named else "wrong-rule")
                            for word, named in words.items()], "--checker", "sh {in}", "--strict", member="outcome")

    def test_which_other_rules_may_be_named(self):
        def naming(kind, others):
            return Vector(f"echo {others} TEXT-CRLF; exit {int(kind == 'invalid')}", kind, "TEXT-CRLF")

        needless = "wrong-rule: it names {}, which the file does not break [TEXT-CRLF]"
        errors = "TEXT-TAB", "DUP-NAME", "FILE-VERSION"
        self.assert_judged([
            (naming("valid", ""), needless.format("TEXT-CRLF")),
            (naming("non-canonical", "NAME-ODD COUNT-WIDE BUILDER-CALL"), "pass [TEXT-CRLF]"),
            *((naming("non-canonical", rule), needless.format(rule)) for rule in errors),
            (naming("invalid", " ".join(errors)), "pass [TEXT-CRLF]"),
            (naming("invalid", " ".join(errors) + " DUP-FILE"),
             "wrong-rule: it names 4 errors in a file with one fault [TEXT-CRLF]"),
        ], "--checker", "sh {in}", "--strict")


class Usage(ScriptedCase):
    def test_each_mistake_is_named(self):
        reader = "--reader", "true {in}"
        for words, said in [
                (["--matrix", "--matrix"], "--matrix takes files"),
                (["--matrix", "--report", "github", "x"], "html or tsv"),
                (["--matrix", *reader], "not several"), ([*reader, "--matrix"], "not several"),
                (["--export", "lit", "--export", "lit", "x"], "not several"),
                ([*reader, "--for", "llvm-22"], "only for --discriminators"),
                ([*reader, "--update-baseline"], "needs --baseline"),
                ([*reader, "--baseline", self.tmp], "Is a directory\n"),
                (["--reader", "true {in} {samples}"], "only --producer has"),
                *(([*reader, "--timeout", seconds], "expected seconds")
                  for seconds in ("0.0009", "1000001", "1s", "nan")),
                ([*reader, "--timeout", "1000000"], "nothing is selected"),
                *((["--producer", "x " + words], "expected a command with") for words in (
                    "{binary} {samples}", "{binary} {out}", "{samples} {out}", "{binary} {samples} {out} {in}")),
                *((["--export", "lit", self.tmp / "x", *option], "--export runs no command") for option in (
                    ["--baseline", "x"], ["--report", "json"], ["-o", self.tmp / "y"], ["--strict"]))]:
            self.assertIn(said, self.runner(2, "conform", *words))


support.main()
