"""`conform --producer` on cases of the tests' own, whose recordings are scripts for the producer to run."""
import support
from scripted import KILLED, ScriptedCase, put, writes

PRODUCER = "--producer", "sh {samples} {out} {binary}"
ONE = "f:9:0\n 1: 9\n"
SCALED = " at the scale of its other counts"


def counts(*values, head=0):
    return f"f:1:{head}\n" + "".join(f" {line}: {value}\n" for line, value in enumerate(values, 1))


class Verdicts(ScriptedCase):
    def setUp(self):
        super().setUp()
        self.cases = self.install() / "producers"

    def add(self, name, kind, script, expected=ONE, form="timer"):
        put(self.cases / name / kind / f"{form}.txt", script)
        put(self.cases / name / "expected.prof", "# About.\n" + expected)

    def assert_compared(self, kind, rows):
        """Each row has the expected profile, the producer's, and what is wrong with that."""
        for number, (expected, found, _) in enumerate(rows):
            self.add(f"{number:02}", kind, writes(found), expected)
        self.assertEqual(list(self.results(1, *PRODUCER).values()),
                         [f"miscounted: {said}. About." if said else "pass" for *_, said in rows])

    def test_counts_must_share_a_scale_within_a_hundredth(self):
        self.assert_compared("clang", [
            (counts(10), counts(70), ""), (counts(0, 10, 30), counts(0, 5, 15), ""),
            (counts(1000, 1000, 1000), counts(1000, 991, 1009), ""),
            (counts(1000, 1000), counts(1000, 1011), "f:2: found 1011, expected 1000"),
            (counts(1000, 1000), counts(1000, 989), "f:2: found 989, expected 1000"),
            (counts(10, 10), counts(20, 30), "f:2: found 30, expected 20" + SCALED),
            (counts(10, 10), counts(30, 10), "f:1: found 30, expected 10"),
            (counts(10, 10, 10), counts(10, 40, 40), "f:1: found 10, expected 40" + SCALED),
            (counts(10, 10, 10), counts(0, 0, 20), "f:1: found 0, expected 20" + SCALED),
            (counts(0, 10), counts(5, 10), "f:1: found 5, expected 0"),
            (counts(10, head=5), counts(20, head=10), ""), (counts(10), counts(10, 7, head=3), ""),
            (counts(10, head=5), counts(10, head=6), "head of f: found 6, expected 5"),
        ])

    def test_targets_and_inlinees_are_matched_by_name_and_place(self):
        calls = counts("9 a:5 b:4", "9 c:6 d:2 e:1")
        tree = "f:9:0\n 1: g:4\n  1: 4\n 1: h:3\n  1: 3\n 2.1: g:2\n  1: 2\n"
        self.assert_compared("clang", [
            (calls, calls, ""), (calls, calls.replace("e:1", "e:1 z:0"), ""),
            (calls, calls.replace("e:1", "e:3"), "target e at f:2: found 3, expected 1"),
            (calls, calls.replace(" b:4", ""), "target b at f:1: found 0, expected 4"),
            (calls, counts("9 a:5 b:4 c:1", "9 a:1"), "f:1 has a call target that it never called"),
            (tree, tree, ""), (tree, tree.replace("2.1", "2.2"), "f:2.1 @ g is missing"),
            (tree, tree.replace("1: 3", "1: 7"), "f:1 @ h:1: found 7, expected 3"),
            (tree, tree.replace("h:3", "i:3").replace("g:2", "i:2"), "f:1 @ h is missing"),
            (ONE + "g:1:0\n 1: 1\n", "e:20:0\n 1: 20\n" + ONE + "g:1:0\n 1: 2\n", "g:1: found 2, expected 1"),
        ])

    def test_for_gcc_a_line_has_its_greatest_count_and_the_sum_of_its_targets(self):
        expected = counts(50, "9 a:7")
        self.assert_compared("gcc", [
            (expected, "f:1:0\n 1: 50\n 2.1: 3 a:3\n 2.2: 9 a:2\n 2.3: 4 a:2\n", ""),
            (expected, "f:1:0\n 1: 50\n 2.1: 4 a:3\n 2.2: 5 a:4\n", "f:2: found 5, expected 9"),
        ])

    def test_any_choice_passes_and_those_of_a_build_replace_the_cases(self):
        for number, found in enumerate([counts(9, 1), counts(9, 2), counts(9, 3), counts(9, 4)]):
            self.add(str(number), "clang", writes(found), counts(9, 3))
            put(self.cases / f"{number}/expected-a.prof", "# A.\n" + counts(9, 1))
            put(self.cases / f"{number}/expected-b.prof", "# B.\n" + counts(9, 2))
        self.add("0", "gcc", writes(counts(9, 1)), counts(9, 3))
        put(self.cases / "0/gcc/expected.prof", "# Own.\n" + counts(9, 5))
        self.assertEqual(list(self.results(1, *PRODUCER).values()), [
            "pass", "pass", "pass", "miscounted: f:2: found 4, expected 3. About.",
            "miscounted: f:2: found 1, expected 5. Own."])

    def test_only_the_plain_case_can_show_that_a_form_is_not_implemented(self):
        gcov = {f"gcov{version}": writes(self.ok(support.SPROF42, "convert", "-", "--to", f"gcov{version}",
                                                 stdin=ONE.encode())) for version in (1, 2, 3)}
        forms = {"refuses": ("exit 1", "not-implemented", "rejected"), "dies": (KILLED, "not-implemented", "crash"),
                 "empty": (writes(""), "not-implemented", "miscounted"), "silent": ("", "bad-output", "bad-output"),
                 "twice": (writes(ONE * 2), "nonconforming", "nonconforming"), "right": (writes(ONE), "pass", "pass"),
                 **{form: (script, "not-implemented", "miscounted") for form, script in gcov.items()}}
        outcomes = {}
        for form, (script, plain, other) in forms.items():
            self.add("plain", "clang", script, form=form)
            self.add("other", "clang", script, form=form)
            self.add("other", "lone", script, form=form)
            outcomes.update({f"from-{form}/clang/plain": plain, f"from-{form}/lone/other": other,
                             f"from-{form}/clang/other": "skipped" if plain == "not-implemented" else other})
        self.assertEqual(self.results(1, *PRODUCER, member="outcome"), outcomes)

    def test_a_hang_on_the_plain_case_is_a_failure(self):
        self.add("plain", "clang", "exec sleep 60")
        self.assertEqual(self.results(1, *PRODUCER, "--timeout", "0.001", member="outcome"),
                         {"from-timer/clang/plain": "hang"})

    def test_damaged_cases_are_no_verdict(self):
        self.assertIn("found no cases for producers", self.runner(2, "conform", *PRODUCER))
        self.add("a", "clang", writes(ONE))
        for content in "junk\n", "f:9:0":
            put(self.cases / "a/expected.prof", content)
            self.assertIn("cannot read the expected profile", self.runner(2, "conform", *PRODUCER))
        (self.cases / "a/expected.prof").unlink()
        self.assertIn("found no expected profile", self.runner(2, "conform", *PRODUCER))
        (self.cases / "a/clang/folder.txt").mkdir()
        self.assertIn("folder.txt: Is a directory", self.runner(2, "conform", *PRODUCER))


support.main()
