"""`conform --checker`: the exit status is the verdict, and with --strict the output names the rule."""
import support
from fixtures import RunnerCase, command


def checker(script):
    """A script around `check`, in which $said is what that printed and $status its exit status."""
    return command("sh", "-c", f'said=$("$0" check "$1"); status=$?; {script}', support.SPROF42, "{in}")


HONEST = checker('echo "$said"; exit $status')
FAULTY = "text/twice", "text/broken", "raw102/cut", "unknown/version"


class Checker(RunnerCase):
    def test_right_checker_passes(self):
        self.assertIn("8 passed, 0 failed", self.runner(0, "conform", "--checker", HONEST, "--strict"))

    def test_each_status_must_be_the_verdict(self):
        for old, new, wrong in [(1, 0, FAULTY[:3]), (1, 2, FAULTY[:3]), (1, 3, FAULTY[:3]), (3, 0, FAULTY[3:]),
                                (3, 1, FAULTY[3:]),
                                (0, 1, ("text/minimal", "text/example", "text/context", "raw102/minimal"))]:
            subject = checker(f"[ $status = {old} ] && exit {new}; exit $status")
            self.assertEqual(self.outcomes(1, "conform", "--checker", subject), dict.fromkeys(wrong, "wrong-verdict"))

    def test_failure_says_what_was_expected(self):
        self.assertIn("FAIL text/twice: wrong-verdict: expected exit 1 (nonconforming), found exit 0 [DUP-FUNCTION]",
                      self.runner(1, "conform", "--checker", "true {in}"))

    def test_refusing_everything_passes_no_selection(self):
        for role, outcome in ("--checker", "wrong-verdict"), ("--reader", "rejected"):
            self.assertEqual(self.outcomes(1, "conform", role, "false {in}", "--only", "raw102/cut",
                                           "--formats", "raw102"), {"raw102/minimal": outcome})

    def test_crash_is_no_verdict(self):
        subject = checker("[ $status = 1 ] && kill -ABRT $$; exit $status")
        self.assertEqual(self.outcomes(1, "conform", "--checker", subject), dict.fromkeys(FAULTY[:3], "crash"))

    def test_no_verdict_on_anything_tests_nothing(self):
        self.assertIn("nothing was tested", self.runner(1, "conform", "--checker", "sh -c 'exit 3' {in}"))

    def test_format_may_be_missing_unless_it_is_claimed(self):
        subject = checker('grep -q : "$1" || exit 3; exit $status')
        self.assertEqual(self.outcomes(0, "conform", "--checker", subject),
                         {"raw102/minimal": "not-implemented", "raw102/cut": "skipped"})
        self.assertEqual(self.outcomes(1, "conform", "--checker", subject, "--formats", "text,raw102"),
                         {"raw102/minimal": "wrong-verdict", "raw102/cut": "wrong-verdict"})

    def test_other_status_for_no_verdict(self):
        subject = checker("[ $status = 3 ] && exit 77; exit $status")
        self.runner(0, "conform", "--unsupported-exit", 77, "--checker", subject)
        self.assertIn("exit 1 says", self.runner(2, "conform", "--checker", subject, "--unsupported-exit", 1))

    def test_silence_fails_only_when_strict(self):
        silent = checker("exit $status")
        self.assertIn("4 passed that would fail with --strict", self.runner(0, "conform", "--checker", silent))
        self.assertEqual(self.outcomes(1, "conform", "--checker", silent, "--strict"),
                         dict.fromkeys(FAULTY, "wrong-rule"))

    def test_rule_counts_on_either_stream_and_in_colour(self):
        subject = checker(r"""seq 2000; echo "$said" | sed 's/\[\([A-Z]\)/\x1b[31m\1/' >&2; exit $status""")
        self.runner(0, "conform", "--checker", subject, "--strict")

    def test_part_of_a_longer_word_names_no_rule(self):
        for bend in r"s/\]/-X]/", r"s/\[/[X-/":
            subject = checker(f"""echo "$said" | sed '{bend}'; exit $status""")
            self.assertEqual(self.outcomes(1, "conform", "--checker", subject, "--strict"),
                             dict.fromkeys(FAULTY, "wrong-rule"))

    def test_naming_every_rule_does_not_help(self):
        subject = checker('[ $status = 0 ] || "$0" rules; exit $status')
        self.assertEqual(self.outcomes(1, "conform", "--checker", subject, "--strict"),
                         dict.fromkeys(FAULTY, "wrong-rule"))
        subject = checker('echo "$said" TEXT-CRLF; exit $status')
        self.assertIn("text/minimal: wrong-rule: it names TEXT-CRLF, which the file does not break",
                      self.runner(1, "conform", "--checker", subject, "--strict"))

    def test_baseline_is_of_its_own_mode(self):
        known = "--baseline", self.tmp / "known"
        self.runner(0, "conform", "--checker", "true {in}", *known, "--update-baseline")
        self.assertIn("mode checker\nraw102/cut wrong-verdict\n", known[1].read_text())
        self.assertIn("4 known", self.runner(0, "conform", "--checker", "true {in}", *known))
        self.runner(1, "conform", "--checker", HONEST, *known)
        self.assertIn("of mode checker, expected mode reader", self.runner(2, "conform", "--reader", HONEST, *known))

    def test_wrong_use(self):
        self.assertIn("has {out}", self.runner(2, "conform", "--checker", "true {in} {out}"))
        self.assertIn("not several", self.runner(2, "conform", "--checker", HONEST, "--reader", HONEST))
        self.assertIn("could not find", self.runner(2, "conform", "--checker", "sh -c no-such-program {in}"))


support.main()
