"""`conform --producer`, with subjects that write a case's expected profile, or an edited copy of it."""
import json
import shlex

import support
from support import SPROF42

# $1 is the program, $2 the recording and $3 the output.
EXPECTED = 'f="${1%/*}/expected.prof"; [ -f "$f" ] || f="${1%/*}/../expected.prof"; '


def subject(script):
    return f"sh -c {shlex.quote(script)} sh {{binary}} {{samples}} {{out}}"


def edited(*edits):
    return subject(EXPECTED + "sed -E -e '' " + "".join(f"-e {shlex.quote(edit)} " for edit in edits) + '"$f" >"$3"')


def converted(options):
    return subject(EXPECTED + f'{shlex.quote(str(SPROF42))} convert "$f" --lossy {options} -o "$3"')


class Producer(support.Case):
    def run_on(self, command, only, status):
        done = support.sprof42("conform", "--producer", command, "--only", only, "--report", "json",
                               "--max-memory", "none")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return {one["id"]: (one["outcome"], one.get("message", "")) for one in json.loads(done.stdout)["results"]}

    def outcome(self, command, case, status):
        return self.run_on(command, f"from-ranges/{case}", status)[f"from-ranges/{case}"]

    def test_the_expected_profiles_pass(self):
        results = self.run_on(edited(), "from-ranges/*,from-timer/*", 0)
        self.assertEqual({outcome for outcome, _ in results.values()}, {"pass"})
        self.assertGreaterEqual(len({name.rpartition("/")[2] for name in results}), 15)

    def test_the_choices_of_right_producers_pass(self):
        for case, command in (("clang/calls", edited("s/[0-9]{2,}/&000/g")),
                              ("clang/arms", edited("/ 7: 0/d")),
                              ("clang/arms", edited("s/work:120/work:9999/")),
                              ("gcc/copied-calls", edited("s/4: 96/4: 24/")),
                              ("gcc/arms", edited(r"s/ 3: 45/ 3.1: 45\n 3.2: 7/")),
                              ("clang/inlined", converted("--to ext103 --md5")),
                              ("gcc/inlined", converted("--to gcov2"))):
            with self.subTest(case=case, command=command):
                self.assertEqual(self.outcome(command, case, 0)[0], "pass")

    def test_each_mistake_is_named(self):
        for case, edit, message in (
                ("clang/greatest", "s/2: 40/2: 360/", "work:2: found 360, expected 40. A record has the greatest"),
                ("clang/unrolled", "s/4: 240/4: 60/", "work:4: found 60, expected 240"),
                ("clang/arms", "s/7: 0/7: 1/", "work:7: found 1, expected 0"),
                ("clang/arms", "s/: [0-9]+/: 0/;s/120:60/1:0/", "work:1: found 0, expected 60"),
                ("clang/one-line", r"s/1\.1/1.4/", "work:1.1: found 0, expected 45"),
                ("clang/copied-calls", "s/4: 96/4: 24/", "work:4: found 24, expected 96"),
                ("clang/calls", "s/leaf:20/leaf:5/", "target leaf at work:4: found 5, expected 20"),
                ("clang/calls", "s/2: 50/2: 50 leaf:50/", "work:2 has a call target that it never called"),
                ("gcc/cold-part", "s/90:50/90:70/", "head of work: found 70, expected 50"),
                ("clang/inlined", "s/4: inner/3: inner/", "work:3 @ middle:4 @ inner is missing"),
                ("clang/plain", "s/seldom/rarely/", "seldom is missing"),
                ("clang/inlined", "s/middle:60/middle:0/", "work:3 @ middle has a total of 0"),
                ("clang/indirect", "s/([0-9])5/&0/g;s/60/600/g;s/2: 600/2: 60/", "expected 600 at the scale of"),
                ("probes/unrolled", "s/107105011060/5/", "checksum of work: found 5, expected 107105011060")):
            with self.subTest(case=case, edit=edit):
                outcome, found = self.outcome(edited(edit), case, 1)
                self.assertEqual(outcome, "miscounted")
                self.assertIn(message, found)

    def test_bad_outputs(self):
        for command, outcome in ((subject("true"), "bad-output"), (subject('echo junk >"$3"'), "bad-output"),
                                 (edited("s/ 3: 45/ 3: 45\\n 70000: 1/"), "bad-output"),
                                 (subject(f'case $1 in *plain*) {EXPECTED} cp "$f" "$3";; *) exit 1;; esac'),
                                  "rejected"),
                                 (subject(f'case $1 in *plain*) {EXPECTED} cp "$f" "$3";; *) : >"$3";; esac'),
                                  "miscounted")):
            with self.subTest(command=command):
                self.assertEqual(self.outcome(command, "clang/arms", 1)[0], outcome)

    def test_what_a_producer_does_not_implement_is_skipped(self):
        only = "*/*/plain,*/*/calls"
        for command, passing in ((subject(f'! grep -q MMAP "$2" || exit 1; {EXPECTED} cp "$f" "$3"'),
                                  r"from-(ranges|counts)/"),
                                 (converted("--to gcov2"), r".*/gcc/"),
                                 (edited("/CFGChecksum/d"), r".*/(gcc|clang)/")):
            for name, (outcome, _) in self.run_on(command, only, 0).items():
                with self.subTest(command=command, name=name):
                    (self.assertRegex if outcome == "pass" else self.assertNotRegex)(name, passing)

    def test_a_producer_that_implements_nothing_fails(self):
        for script in ("exit 1", ': >"$3"'):
            done = support.sprof42("conform", "--producer", subject(script))
            self.assertEqual(done.returncode, 1)
            self.assertIn(b"nothing was tested", done.stdout + done.stderr)

    def test_a_baseline_and_the_kept_files(self):
        words = ["conform", "--producer", edited("s/2: 40/2: 360/"), "--only", "from-ranges/*/greatest"]
        done = support.sprof42(*words, "--keep", self.tmp / "kept")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, rb"or directly: .*/greatest/clang/program .*/kept/from-ranges_clang_greatest.in")
        self.ok(SPROF42, *words, "--baseline", self.tmp / "known", "--update-baseline")
        self.assertIn("mode producer\nfrom-ranges/clang/greatest miscounted\n", (self.tmp / "known").read_text())
        self.ok(SPROF42, *words, "--baseline", self.tmp / "known", "--report", "tsv", "-o", self.tmp / "run.tsv")
        self.assertIn(b"Producers", self.ok(SPROF42, "conform", "--matrix", self.tmp / "run.tsv"))

    def test_wrong_placeholders(self):
        for option, command in (("--producer", "x {samples} {out}"), ("--producer", "x {binary} {in} {out}"),
                                ("--producer", "x {program}"), ("--reader", "x {in} {binary}")):
            done = support.sprof42("conform", option, command)
            self.assertEqual(done.returncode, 2)
            self.assertIn(b"{binary}", done.stderr)


if __name__ == "__main__":
    support.main()
