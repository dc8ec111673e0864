"""What sections 10 and 11 of SPEC.md say about conversions, which no single vector can pin."""
import support
from support import SPROF42

VECTORS = support.ROOT / "conformance" / "vectors"


class Converting(support.Case):
    def convert(self, data, to, *options):
        return self.ok(SPROF42, "convert", "-", "--to", to, *options, stdin=data)

    def test_the_checksum_of_an_inlinee_means_nothing_without_probes(self):
        plain = b"f:1:1\n 1: g:1\n"
        for to in ("text", "raw102", "raw103", "ext103"):
            with self.subTest(to):
                self.assertEqual(self.convert(plain + b"  !CFGChecksum: 7\n", to), self.convert(plain, to))
        (self.tmp / "other").write_bytes(plain + b"  !CFGChecksum: 8\n")
        self.assertEqual(self.ok(SPROF42, "merge", "-", self.tmp / "other", "--to", "text",
                                 stdin=plain + b"  !CFGChecksum: 7\n"), b"f:2:2\n 1: g:2\n")

    def test_contexts_are_added_whatever_their_checksums(self):
        data = (VECTORS / "ext103/summary-adds-contexts-of-two-checksums.bin").read_bytes()
        self.assertEqual(self.convert(self.convert(data, "raw103", "--lossy"), "text"), b"f:30:5\n 1: 24\n 2: 6\n")

    def test_hashes_in_decimal_are_ordered_as_names(self):
        listing = (VECTORS / "compact/functions-tied.lst").read_text()
        for name, number in (("a", 9), ("b", 10), ("c", 7)):
            listing = listing.replace(f'md5("{name}")', str(number))
        (self.tmp / "in.lst").write_text(listing)
        self.ok(support.BUILD / "bin" / "sprof42-asm", self.tmp / "in.lst", "-o", self.tmp / "in")
        hashed = (self.tmp / "in").read_bytes()
        text = b"7:2:0\n 1: 2\n10:1:0\n 1: 1\n9:1:0\n 1: 1\n"
        self.assertEqual(self.convert(hashed, "text", "--lossy"), text)
        for to in ("raw102", "raw103", "gcov1", "gcov2", "gcov3"):
            with self.subTest(to):
                self.assertEqual(self.convert(hashed, to, "--lossy"), self.convert(text, to))

    def test_a_frame_without_a_location_is_repaired(self):
        self.assertEqual(self.convert(b"[f:1 @ g @ h]:1:1\n", "text"), b"[f:1 @ g:0 @ h]:1:1\n")

    def test_a_vtable_line_is_put_in_its_place(self):
        self.assertEqual(self.convert((VECTORS / "text/vtables-before-inlinee.prof").read_bytes(), "text"),
                         b"f:1:1\n 1: g:1\n 1: vtables A:1 \n")


support.main()
