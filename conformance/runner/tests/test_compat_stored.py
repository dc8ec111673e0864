"""What `compat` of sprof42 1.0.0 stored still opens whole. stored-1.0/README.md says how the files were made."""
from pathlib import Path

import support
from builds import BuildsCase, build, sides

STORED = Path(__file__).resolve().with_name("stored-1.0")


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


support.main()
