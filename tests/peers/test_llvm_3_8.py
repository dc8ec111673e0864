"""Raw 102 in both directions with LLVM 3.8.1, the only release that speaks it."""
import support
from peers import peer, predictions
from support import SPROF42


class Raw102(peer.Case):
    def setUp(self):
        super().setUp()
        self.tool = support.llvm_profdata("3.8")
        self.sources = [peer.INPUTS / "classic.prof", *self.random_profiles("classic", 12)]

    def test_it_reads_our_files(self):
        for source in self.sources:
            for to in "raw102", "text":
                with self.subTest(source.name, to=to):
                    self.assert_shows(self.tool, self.ours(source, to, "--for", "llvm-3.8"), source)

    def test_we_read_its_files_and_give_them_back(self):
        for source in self.sources:
            with self.subTest(source.name):
                theirs = self.theirs(self.tool, source, "-binary")
                self.ok(SPROF42, "check", "--format", "raw102", theirs)
                self.assert_shows(SPROF42, theirs, source)
                self.assertEqual(self.ours(theirs, "raw102", "--preserve").read_bytes(), theirs.read_bytes())

    def test_two_inlinees_at_one_location_are_lost_on_it_as_predicted(self):
        source = self.put("siblings.prof", b"f:9:0\n 1: a:4\n 1: b:5\n")
        ours = self.ours(source, "raw102")
        self.assertIn(b"a: 9, 0", self.ok(self.tool, "show", "-sample", ours))
        self.assertEqual(support.sprof42("check", "--for", "llvm-3.8", ours).returncode, 1)

    def test_predictions(self):
        self.assertEqual(predictions.quick_failures("llvm-3.8", self.tmp), [])


support.main()
