"""The dialects that only LLVM 7 and 10 to 13 write. golden/ keeps samples of them for machines without."""
import support
from peers import peer
from support import SPROF42


class Dialects(peer.Case):
    def test_compact_without_a_table(self):
        self.read_compact("7")

    def test_extensible(self):
        for release in "10", "11", "12", "13":
            support.llvm_profdata(release)
            # The build of release 10 has neither MD5 names nor zlib.
            variants = [()] + [("-use-md5", "--md5"), ("-compress-all-sections", "--compress")] * (release != "10")
            for source in self.random_profiles("plain", 2):
                for options in variants:
                    with self.subTest(source.name, release=release, options=options):
                        self.exchange_extensible(release, source, *options)

    def test_checksums_without_nested_lists_and_contexts_as_strings(self):
        sources = [peer.INPUTS / "probes-flat.prof", *self.random_profiles("contexts", 2),
                   *self.random_profiles("context-probes", 2)]
        for release in "12", "13":
            tool = support.llvm_profdata(release)
            for source in sources:
                with self.subTest(source.name, release=release):
                    self.assert_shows(SPROF42, self.theirs(tool, source, "-extbinary"), source)


support.main()
