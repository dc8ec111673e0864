"""GCC 12 applies the version 2 files that we write, and refuses what `--for gcc-12` refuses."""
import re

import support
from peers import compilers, peer, predictions


class Gcc12(peer.Case):
    def compile(self, profile):
        return support.run(peer.need("gcc-12"), "-O2", "-g", f"-fauto-profile={profile}", "-c", compilers.SOURCE,
                           f"-fdump-tree-optimized={self.tmp / 'dump'}", "-o", self.tmp / "route.o")

    def test_counts_reach_the_blocks(self):
        done = self.compile(self.ours(self.put("route.prof", compilers.LINES), "gcov2", "--for", "gcc-12"))
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        counts = [int(count) for count in re.findall(r"<bb \d+> \[count: (\d+)\]", (self.tmp / "dump").read_text())]
        self.assertEqual(counts[0], 1000)
        self.assertEqual(set(counts), {1000, 900, 100, 250, 750})

    def test_older_versions_are_refused(self):
        for name in "example.gcov704", "example.gcov1":
            with self.subTest(name):
                path = support.ROOT / "golden" / "autofdo" / name
                self.assertIn(b"does not match", self.compile(path).stderr)
                self.assertEqual(support.sprof42("check", "--for", "gcc-12", path).returncode, 1)

    def test_predictions(self):
        self.assertEqual(predictions.quick_failures("gcc-12", self.tmp), [])


support.main()
