"""The reference and llvm-profdata 3.8.1, the only release that speaks version 102, agree in meaning."""
import support
from peers import peer

RAW102 = support.BUILD / "bin" / "raw102"


class Meaning(peer.Case):
    def test_llvm_finds_its_own_profile_in_what_the_reference_wrote(self):
        tool = support.llvm_profdata("3.8")
        for source in [peer.INPUTS / "classic.prof", *self.random_profiles("classic", 12)]:
            with self.subTest(source.name):
                theirs, ours = self.theirs(tool, source, "-binary"), self.tmp / "ours"
                self.ok(RAW102, theirs, ours)
                self.assertNotEqual(ours.read_bytes(), theirs.read_bytes(), "3.8.1 writes in hash order")
                self.assert_shows(tool, ours, source)


support.main()
