"""LLVM 14, which writes the compact format and is the first with today's extensible layout."""
import support
from peers import peer, predictions


class Llvm14(peer.Case):
    def test_compact(self):
        self.read_compact("14")

    def test_extensible(self):
        for kind in "plain", "probes", "contexts", "context-probes":
            source, = self.random_profiles(kind, 1)
            for options in (), ("-use-md5", "--md5"), ("-compress-all-sections", "--compress"):
                with self.subTest(kind, options=options):
                    self.exchange_extensible("14", source, *options)

    def test_predictions(self):
        self.assertEqual(predictions.quick_failures("llvm-14", self.tmp, stride=4), [])


support.main()
