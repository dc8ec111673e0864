"""Which inputs a run tries, and how each stands against the baseline."""
import itertools
import os

import support
from fixtures import CONTEXT, MINIMAL, command
from scripted import KILLED, ScriptedCase, Vector, put

READER = "--reader", "sh {in}"
COPIER = "--writer", "cp {in} {out}", "--generated", 0
FLOODS = "printf %02000d 0"


def baseline(suite, entries):
    return f"# sprof42 baseline 1\nsuite {suite}\nmode reader\n" + "".join(f"{entry}\n" for entry in sorted(entries))


class Standings(ScriptedCase):
    """Every outcome, with every kind of entry, on a vector that is older or newer than the baseline."""

    SCRIPTS = {"pass": "exit 0", "rejected": "exit 1", "unsupported": "exit 9", "skipped": "exit 0"}
    ENTRIES = ["", "pass", "rejected", "unsupported", "crash", "pass,unsupported,rejected"]
    CASES = {f"text/{number:02}": case for number, case in enumerate(itertools.product(SCRIPTS, ENTRIES, (1, 2)))}
    PLAIN = {"pass": "passed", "rejected": "failed", "unsupported": "skipped", "skipped": "skipped"}

    def setUp(self):
        super().setUp()
        self.vectors({name: Vector(self.SCRIPTS[outcome], features="fs" if outcome == "skipped" else "-", since=since)
                      for name, (outcome, _, since) in self.CASES.items()}, version=2)
        self.file = put(self.tmp / "known",
                        baseline(1, [f"{name} {entry}" for name, (_, entry, _) in self.CASES.items() if entry]))

    def standings(self, status, *options):
        return self.results(status, *READER, "--unsupported-exit", 9, "--features", "none", *options, member="status")

    def test_without_a_baseline(self):
        self.assertEqual(self.standings(1), {name: self.PLAIN[case[0]] for name, case in self.CASES.items()})

    def test_only_a_departure_on_an_older_vector_fails(self):
        def standing(outcome, entry, since):
            if outcome == "skipped" or outcome in (entry or "pass").split(","):
                return self.PLAIN[outcome].replace("failed", "known")
            return "failed" if since == 1 else "passed" if outcome == "pass" else "newer"

        self.assertEqual(self.standings(1, "--baseline", self.file),
                         {name: standing(*case) for name, case in self.CASES.items()})

    def test_an_update_changes_only_the_entries_that_are_wrong(self):
        self.standings(0, "--baseline", self.file, "--update-baseline")
        entries = {name: entry if outcome in ["skipped", *entry.split(",")] else outcome.replace("pass", "")
                   for name, (outcome, entry, _) in self.CASES.items()}
        self.assertEqual(self.file.read_text(), baseline(2, [f"{name} {it}" for name, it in entries.items() if it]))

    def test_a_partial_update_keeps_the_suite_of_the_baseline_if_there_is_one(self):
        for before, suite in (baseline(1, []), 1), ("", 2):
            self.file.write_text(before)
            self.standings(0, "--baseline", self.file, "--update-baseline", "--only", "text/12")
            self.assertEqual(self.file.read_text(), baseline(suite, ["text/12 rejected"]))

    def test_a_digest_binds_a_failure_but_not_a_pass(self):
        self.file.write_text(baseline(1, [f"text/{name} pass,rejected {1:016}" for name in ("00", "12")]))
        self.assertEqual(self.results(1, *READER, "--baseline", self.file, "--only", "text/00,text/12"),
                         {"text/00": "pass", "text/12": "rejected: exit 1; the baseline accepts a different output"})


class Simplest(ScriptedCase):
    def tried(self, status, scripts, *options):
        """The ids that the subject was given, and the outcomes in the report."""
        log = put(self.tmp / "log", "")
        self.vectors({name: Vector(f"echo {name} >>{command(log)}; {script}",
                                   features="fs" if script == "unclaimed" else "-")
                      for name, script in scripts.items()})
        outcomes = self.results(status, *READER, "--features", "none", "--max-output", 1000, *options, member="outcome")
        return sorted(log.read_text().split()), outcomes

    def test_it_is_tried_once_for_each_format_that_is_needed_and_not_reported(self):
        scripts = {f"{form}/{name}": "" for form in ("text", "raw102", "raw103") for name in ("a", "minimal")}
        self.assertEqual(self.tried(0, scripts, "--only", "*/a", "--formats", "text", "--formats", "raw102"),
                         (["raw102/a", "raw102/minimal", "text/a", "text/minimal"],
                          {"raw102/a": "pass", "raw103/a": "skipped", "text/a": "pass"}))

    def test_each_format_is_given_up_by_itself(self):
        firsts = {"text": "exit 0", "raw102": "exit 1", "raw103": FLOODS, "raw104": KILLED, "gcov1": "unclaimed",
                  "gcov2": "unclaimed"}
        scripts = {f"{form}/{name}": script for form in firsts
                   for name, script in (("minimal", firsts[form]), ("a", ""))}
        self.assertEqual(self.tried(1, {**scripts, "unknown/a": ""}, "--ignore", "*/minimal")[1], {
            "text/a": "pass", "raw102/minimal": "not-implemented", "raw102/a": "skipped", "raw103/minimal": "flood",
            "raw103/a": "skipped", "raw104/a": "pass", "gcov1/a": "skipped", "gcov2/a": "skipped", "unknown/a": "pass"})

    def test_nothing_else_is_tried_only_if_all_that_ran_fail(self):
        for raw, text, status, others in [("", "exit 1", 0, "pass"), ("exit 1", "", 0, "pass"),
                                          ("exit 1", "exit 1", 1, "skipped"), ("exit 1", "unclaimed", 1, "skipped"),
                                          ("unclaimed", "unclaimed", 0, "pass")]:
            outcomes = self.tried(status, {"raw102/minimal": raw, "text/minimal": text, "unknown/a": ""})[1]
            self.assertEqual(outcomes["unknown/a"], others)

    def test_a_skip_keeps_its_own_reason(self):
        self.vectors({"text/a": Vector(), "unknown/a": Vector(), "raw102/a": Vector(), "raw103/a": Vector(),
                      "raw103/minimal": Vector(features="probes,vtables,split")})
        self.assertEqual(self.results(0, *READER, "--formats", "text,raw103", "--features", "probes"), {
            "text/a": "pass", "unknown/a": "pass", "raw102/a": "skipped: --formats lacks its format",
            "raw103/a": "skipped: the simplest input failed or was skipped",
            "raw103/minimal": "skipped: --features lacks vtables"})

    def test_a_run_that_tests_nothing_fails_even_with_a_baseline(self):
        for scripts in {"text/minimal": FLOODS}, {"text/a": "exit 9"}, {"text/a": "unclaimed"}:
            self.tried(1, scripts, "--unsupported-exit", 9, "--baseline", self.tmp / "known", "--update-baseline")
        self.tried(0, {"text/a": "exit 1", "text/b": "exit 9"}, "--unsupported-exit", 9,
                   "--baseline", self.tmp / "known", "--update-baseline")

    def test_an_update_does_not_list_one_that_was_not_selected(self):
        self.tried(0, {"text/minimal": KILLED, "text/a": ""}, "--only", "text/a",
                   "--baseline", self.tmp / "known", "--update-baseline")
        self.assertEqual((self.tmp / "known").read_text(), baseline(1, []))

    def test_only_the_files_of_reported_failures_are_kept(self):
        self.tried(1, {"text/minimal": KILLED, "text/a": "", "text/b": "exit 1", "raw102/minimal": FLOODS,
                       "raw102/a": ""}, "--ignore", "*/minimal", "--keep", self.tmp / "kept")
        self.assertEqual(sorted(os.listdir(self.tmp / "kept")), ["raw102_minimal.in", "text_b.in"])


class Selection(ScriptedCase):
    def test_ignore_outweighs_only(self):
        self.vectors({"text/a": Vector(), "text/b": Vector(kind="invalid", rule="DUP-NAME"), "raw102/b": Vector()})
        for options, wanted in [(["--ignore", "raw102"], "text/a text/b"),
                                (["--ignore", "invalid", "--ignore", "text/a"], "raw102/b"),
                                (["--ignore", "DUP-*", "--only", "*/b"], "raw102/b"),
                                (["--only", "valid", "--ignore", "text"], "raw102/b")]:
            self.assertEqual(list(self.results(0, *READER, *options)), wanted.split())
        self.assertIn("--ignore 'x' matches nothing", self.runner(2, "conform", *READER, "--ignore", "text,x"))

    def test_a_meaning_is_named_by_its_oldest_vector_and_then_by_format_class_length_and_id(self):
        pairs = [{"raw102/az": Vector(), "text/a": Vector(since=2)}, {"text/bz": Vector(), "text/b": Vector(since=2)},
                 {"text/cz": Vector(kind="invalid"), "raw102/c": Vector()},
                 {"raw102/dz": Vector(), "raw103/d": Vector()},
                 {"text/ez": Vector(), "text/e": Vector(kind="suspicious")},
                 {"text/fz": Vector(), "text/faa": Vector()},
                 {"text/ga": Vector(), "text/gb": Vector()}]
        self.vectors({name: vector._replace(meaning=b"f:9:%d\n 1: 9\n" % number)
                      for number, pair in enumerate(pairs) for name, vector in pair.items()}, version=2)
        self.assertEqual(set(self.results(0, *COPIER)), {"profile/" + next(iter(pair)) for pair in pairs})

    def test_a_meaning_is_chosen_by_any_of_its_vectors(self):
        self.vectors({"text/a": Vector(), "raw102/b": Vector(), "raw103/c": Vector(),
                      "text/d": Vector(meaning=CONTEXT)})
        for options in ["--only", "raw102"], ["--only", "profile/text/a"], ["--ignore", "text/d"]:
            self.assertEqual(self.results(0, *COPIER, *options), {"profile/text/a": "pass"})
        for options, reason in [(["--formats", "raw102"], "--formats lacks its format"),
                                (["--features", "none"], "--features lacks contexts"),
                                (["--feed", "raw103"], "the format of --feed cannot hold it")]:
            self.assertEqual(self.results(0, *COPIER, *options),
                             {"profile/text/a": "pass", "profile/text/d": "skipped: " + reason})

    def test_generated_profiles_are_fed_whatever_formats_are_claimed(self):
        self.assertEqual(self.results(0, *COPIER, "--generated", 2, "--formats", "gcov2", member="outcome"),
                         {"generated/1": "pass", "generated/2": "pass"})

    def test_the_simplest_meaning_is_that_of_the_format_fed(self):
        self.vectors({"text/minimal": Vector(), "raw102/also": Vector(), "text/other": Vector(meaning=CONTEXT),
                      "raw103/minimal": Vector(meaning=MINIMAL.replace(b"f", b"g"))})
        for feed, simplest in ("text", "text/minimal"), ("raw103", "raw103/minimal"):
            found = self.results(1, "--writer", "false {in} {out}", "--generated", 1, "--feed", feed,
                                 "--only", "generated/*", member="outcome")
            self.assertEqual(found, {"profile/" + simplest: "rejected", "generated/1": "skipped"})

    def test_the_id_of_a_users_file_is_one_word_without_patterns(self):
        file = put(self.tmp / "! ~\x7f%,*é", MINIMAL)
        words = "compat", "--old", "cp {in} {out}", "--new", "cp {in} {out}", "--only", "file/*", file
        name = f"file/{self.tmp}/!%20~%7F%25%2C%2A%C3%A9"
        self.assertEqual([row["id"] for row in self.report(0, *words)["results"]], [name])
        self.assertIn(f"{name} is given twice", self.runner(2, *words, file))


support.main()
