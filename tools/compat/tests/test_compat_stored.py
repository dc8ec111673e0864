"""What `compat` of earlier releases stored still opens whole. A README beside the files says how they were made."""
import support
from builds import BuildsCase, build, sides

STORED = support.ROOT / "tools/runner/tests/stored-1.0"


class Stored(BuildsCase):
    inputs = "text/minimal,generated/[1-3],profile/ext103/empty-section-at-the-end"

    def against(self, status, change, *options):
        results = self.report(status, "--against", STORED / "record", "--new", build(change), *options)["results"]
        return {row["id"]: row["outcome"] for row in results}

    def test_record(self):
        self.assertEqual(self.against(0, "none"), {
            "generated/1": "skipped", "generated/2": "skipped", "generated/3": "skipped",  # recorded as refused
            "profile/ext103/empty-section-at-the-end": "pass", "text/minimal": "pass"})
        self.assertEqual(self.against(1, "drop-heads")["text/minimal"], "meaning")
        self.assertEqual(self.against(1, "none", "--only", "generated/4")["generated/4"], "unrecorded")

    def test_record_need_not_have_the_newer_kinds_of_input(self):
        outcomes = self.against(0, "lenient-binary", "--only", "shuffled/1,raw103/cut-*")
        self.assertEqual({outcomes[name] for name in outcomes if name.startswith(("shuffled", "raw103"))}, {"skipped"})

    def test_baselines(self):
        for change in "bump", "zero-thresholds", "drop-targets", "repack", "refuse-nested":
            with self.subTest(change):
                baseline = STORED / f"{change}.txt"
                options = "--baseline", baseline, "--shrink", 0
                report = self.report(0, *sides("none", change, decoders=False), *options, "--only", "shuffled/1")
                self.assertEqual({row["id"] for row in report["results"] if row["status"] == "known"},
                                 {line.split()[0] for line in baseline.read_text().splitlines()[3:]})
                self.compat(1, *sides("none", f"{change},drop-heads", decoders=False), *options)


class StoredBy11(BuildsCase):
    """Each run also has inputs that 1.1 did not feed."""
    inputs = "text/minimal,text/example,generated/[1-3],size/records-128"
    folder = STORED.with_name("stored-1.1")

    def test_record(self):
        words = "--against", self.folder / "record", "--ignore", "generated/*,text/example"
        for status, change in (0, "none"), (1, "drop-heads"):
            new = "--new", build(change), "--new-decode", build(change, "text")
            results = self.report(status, *words, *new)["results"]
            self.assertEqual([(row["id"], row["status"]) for row in results],
                             [("size/records-128", "skipped"), ("text/minimal", "failed" if status else "passed")])

    def test_baselines_and_approvals(self):
        for change in "bump", "zero-thresholds", "longer-header":
            for option, file in ("--baseline", f"{change}.txt"), ("--approvals", "approved.txt"):
                with self.subTest(change, option=option):
                    self.compat(0, *sides("none", change), option, self.folder / file, "--shrink", 0)

    def test_approval_does_not_cover_a_fault_on_newer_inputs(self):
        self.inputs += ",damaged/cut"
        options = "--approvals", self.folder / "approved.txt", "--shrink", 0
        self.assertIn("accepts its own output", self.compat(1, *sides("none", "bump,lenient-new"), *options))
        self.compat(1, *sides("none", "bump,drop-heads"), *options, "--ignore", "damaged/*")


support.main()
