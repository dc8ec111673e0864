"""The mutator's repairs agree with the vectors, which an independent assembler wrote."""
import json
import sys

import support

sys.path.insert(0, str(support.ROOT / "fuzz"))
from fuzzlib import project  # noqa: E402
from fuzzlib.mutator import Mutator, shrink  # noqa: E402

VECTORS = {vector["id"]: vector for vector in project.vectors()}
BINARY = [name for name in VECTORS if name.endswith("/minimal") and not name.startswith("text")]


class MutatorTest(support.Case):
    def setUp(self):
        super().setUp()
        self.mutator = Mutator(support.BUILD / "fuzz" / "libsprof42-mutator-afl.so")

    def reports(self, files):
        for number, data in enumerate(files):
            (self.tmp / str(number)).write_bytes(data)
        done = support.sprof42("check", "--report", "json", *(self.tmp / str(n) for n in range(len(files))))
        return json.loads(done.stdout)["files"]

    def test_repair_leaves_canonical_files_as_they_are(self):
        files = project.seeds("detect", lambda vector: vector["class"] == "valid" and vector["format"] != "text"
                              and "compression" not in vector["features"])
        self.assertGreater(len(files), 200)
        for data in files:
            self.assertEqual(self.mutator.repair(data), data)

    def test_repair_mends_summaries_and_offsets(self):
        rules = {"SUMMARY-MISMATCH", "SUMMARY-EXCESS", "OFFSETS-WRONG"}
        files = project.seeds("detect", lambda vector: vector["rule"] in rules)
        files = [data for data, report in zip(files, self.reports(files))
                 if {finding["rule"] for finding in report["findings"] if finding["severity"] == "error"} <= rules]
        self.assertGreater(len(files), 10)
        for report in self.reports([self.mutator.repair(data) for data in files]):
            self.assertEqual(report["verdict"], "conforms", report)

    def test_many_mutants_differ_and_still_conform(self):
        compressed = next(name for name, vector in VECTORS.items()
                          if "compression" in vector["features"] and vector["class"] == "valid")
        for name in [*BINARY, "text/minimal", compressed]:
            with self.subTest(name):
                original = project.content(VECTORS[name])
                mutants = {self.mutator.mutate(original, seed) for seed in range(200)} - {original}
                verdicts = [report["verdict"] for report in self.reports(list(mutants))]
                self.assertGreater(verdicts.count("conforms"), 20)
                self.assertGreater(verdicts.count("nonconforming"), 10)

    def test_one_change_can_make_a_list_long(self):
        original = project.content(VECTORS["raw103/minimal"])
        reports = self.reports([self.mutator.mutate(original, seed) or original for seed in range(1000)])
        repeats = [finding["count"] for report in reports for finding in report["findings"]
                   if finding["rule"].startswith("DUP-")]
        self.assertGreater(max(repeats), 50)

    def test_each_file_of_a_pair_is_mutated_on_its_own(self):
        first, second = (project.content(VECTORS[name]) for name in ["ext103/minimal", "text/minimal"])
        pair = first + project.PAIR_SEPARATOR + second
        halves = [self.mutator.mutate(pair, seed).split(project.PAIR_SEPARATOR) for seed in range(50)]
        self.assertEqual({(a == first, b == second) for a, b in halves} - {(True, True)},
                         {(True, False), (False, True)})

    def test_shrinking_keeps_a_compressed_file_whole(self):
        big = self.ok(support.SPROF42, "convert", "-", "--to", "ext103", "--compress",
                      stdin=b"".join(b"f%d:9:1\n 1: 9\n" % n for n in range(12)) + b"needle:9:1\n 1: 9\n")

        def holds_needle(data):
            return b"needle:9" in support.sprof42("convert", "-", "--to", "text", stdin=data).stdout

        small = shrink(big, lambda batch: map(holds_needle, batch), self.mutator, 60)
        self.assertEqual(self.ok(support.SPROF42, "convert", "-", "--to", "text", stdin=small), b"needle:9:1\n")


if __name__ == "__main__":
    support.main()
