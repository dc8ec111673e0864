"""Canonical form is what llvm-profdata 22 writes: the same bytes from random profiles."""
import support
from peers import meaning, peer, predictions, randomtext
from support import SPROF42

VTABLES = "-extbinary-write-vtable-type-prof"
VARIANTS = [
    ([], []),
    (["--md5"], ["-use-md5"]),
    (["--compress"], ["-compress-all-sections"]),
    (["--split"], ["-split-layout"]),
    (["--fs", "--partial", "--symbol-list", peer.INPUTS / "symbols.txt"],
     ["-profile-isfs", "-gen-partial-profile", f"-prof-sym-list={peer.INPUTS / 'symbols.txt'}"]),
]


class Differential(peer.Case):
    def setUp(self):
        super().setUp()
        self.tool = support.llvm_profdata("22")

    def sources(self, seeds, kinds=randomtext.KINDS):
        return [source for kind in kinds for source in self.random_profiles(kind, seeds)]

    def test_text_and_show(self):
        for source in self.sources(3):
            with self.subTest(source.name):
                self.assertEqual(self.ours(source, "text").read_bytes(),
                                 self.theirs(self.tool, source, "-text").read_bytes())
                self.assertEqual(self.ok(SPROF42, "show", source), self.ok(self.tool, "show", "-sample", source))

    def test_raw_103(self):
        for source in self.sources(6, ("classic", "plain")):
            with self.subTest(source.name):
                theirs = self.theirs(self.tool, source, "-binary")
                self.assertEqual(self.ours(source, "raw103").read_bytes(), theirs.read_bytes())
                self.assert_shows(SPROF42, theirs, source)

    def test_extensible(self):
        for source in self.sources(2):
            for our_options, their_options in VARIANTS:
                if "--split" in our_options and source.name.startswith("context"):
                    continue  # the split layout has no context table
                with self.subTest(source.name, options=our_options):
                    ours = self.ours(source, "ext103", *our_options)
                    theirs = self.theirs(self.tool, source, "-extbinary", *their_options,
                                         *[VTABLES] * source.name.startswith("vtables"))
                    self.assertEqual(meaning.sections(meaning.without_uniq_flag(ours.read_bytes())),
                                     meaning.sections(theirs.read_bytes()))
                    self.ok(SPROF42, "check", "--strict", theirs)
                    self.assert_shows(self.tool, ours, source, "--md5" in our_options)
                    self.assert_shows(SPROF42, theirs, source, "--md5" in our_options)

    def test_hashed_names_are_ordered_by_number_when_rewritten(self):
        for source in self.sources(2, ("classic", "contexts")):
            with self.subTest(source.name):
                hashed = self.ours(source, "ext103", "--md5")
                theirs = self.theirs(self.tool, hashed, "-extbinary", "-use-md5")
                ours = meaning.without_uniq_flag(self.ours(hashed, "ext103").read_bytes())
                self.assertEqual(meaning.sections(ours), meaning.sections(theirs.read_bytes()))

    def test_weighted_merge(self):
        for kind in "classic", "plain", "probes", "contexts", "context-probes":
            with self.subTest(kind):
                first, second, third = self.random_profiles(kind, 3)
                theirs = self.theirs(self.tool, first, "-text", second, f"-weighted-input=7,{third}")
                self.assertEqual(self.ok(SPROF42, "merge", first, second, "--weighted-input", f"7,{third}",
                                         "--to", "text"), theirs.read_bytes())

    def test_predictions(self):
        self.assertEqual(predictions.quick_failures("llvm-22", self.tmp, stride=4), [])


support.main()
