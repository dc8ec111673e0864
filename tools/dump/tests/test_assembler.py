"""The listing language, against bytes worked out from its description."""
import random
import sys
import zlib

import support

sys.path.append(str(support.ROOT / "tools/support/listing"))
from sprof42_asm import ListingError, assemble  # noqa: E402

ASM = support.BUILD / "bin" / "sprof42-asm"

BYTES = {
    "a uleb 0|a uleb 127|a uleb 128|a uleb 0x3fff": "00 7f 8001 ff7f",
    "a uleb 9 width 3|a uleb 128 width 1": "898000 8001",
    "a uleb 18446744073709551616": "808080808080808080 02",
    "a u32 0x01020304|a u64 7 - 2 + 010": "04030201 0f00000000000000",
    'a u64 md5("main")': "fad58de7366495db",
    r'a string "#\x00\n\r\t\\\"é" # "|a string ""': "23 00 0a 0d 09 5c 22 c3a9 00 00",
    'a bytes 00ff "x y" 1E|a bytes ""': "00ff 782079 1e",
    "a bytes 01|a align 4|a align 4|a bytes 02": "01000000 02",
    "a uleb end|a uleb size(b)|a uleb words(b)|b {|x u64 1|c {|x bytes 02|}|}|end:|a uleb c - b":
        "0c 09 02 0100000000000000 02 08",
    "a uleb end|repeat 127 {|x bytes 00|}|end:": "8101" + "00" * 127,
    "repeat 2 {|a bytes 01|repeat 2 {|a bytes 02|}|}|repeat 0 {|a bytes 03|}": "010202 010202",
    "a uleb b - 1|b:": "00",
    "a uleb plain(z)|a uleb size(z)|a uleb in|z zlib level 0 {|x bytes 07|in:|x bytes 08|}":
        "02 0d 01 7801 01 0200 fdff 0708 00180010",
}

ERRORS = {
    "a uleb": "2: found the end of the line",
    "a u16 1": "2: found 'u16 1', expected uleb",
    "a u32 0x100000000": "2: the value 4294967296 does not fit u32",
    "a uleb 1|a uleb b - 3|b:": "3: the value -1 does not fit uleb",
    "a uleb 1x": "2: found '1x'",
    "a uleb " + "9" * 5000: "2: found '999",
    "a uleb 1 2": "2: found '2', expected +",
    "a uleb 1 width 65": "2: found '65', expected a number from 1 to 64",
    "a uleb b": "2: there is no label b",
    "b:|b {|}": "3: the label b is already on line 2",
    "b:|a uleb plain(b)": "3: plain() measures a zlib block",
    "a uleb length(b)": "2: found 'length ( b )'",
    'a string "x': "2: found 'string \" x'",
    r'a string "\q"': "2: found '\\\\q'",
    "a bytes 123": "2: found '123', expected pairs",
    "\x1b[2J bytes 00": "2: found '\\x1b",
    "|b {": "3: this block has no closing }",
    "}": "2: found }, but no block is open",
    "a stored 00": "2: found stored bytes",
    "z zlib {|a stored 0000|}": "2: the stored bytes of this block are no zlib stream",
    "z zlib level 10 {|}": "2: found '10'",
    "repeat 5000 {|repeat 5000 {|a bytes 00|}|}": "2: the repeat blocks make more than",
    "a uleb 129 - b|b:": "3: the offset or size of b depends on itself",
}


def source(statements):
    return ("listing 1\n" + statements.replace("|", "\n")).encode()


def mutate(rng, listing):
    lines = listing.split(b"\n")
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(lines))
        words = lines[at].split() or [b""]
        donors = rng.choice(lines).split() or [b""]
        words[rng.randrange(len(words))] = rng.choice([
            b"", rng.choice(donors), rng.randbytes(2), b"9" * rng.randrange(99), bytes([rng.choice(b'{}():+-"\\#')])])
        lines[at:at + 1] = rng.choice([[], [lines[at]] * 2, [rng.choice(lines)], [b" ".join(words)],
                                       [b" ".join(words)], [lines[at][:rng.randrange(30)]]])
        lines = lines or [b""]
    return b"\n".join(lines)


class Assembler(support.Case):
    def test_statements_give_their_bytes(self):
        for statements, expected in BYTES.items():
            with self.subTest(statements):
                self.assertEqual(assemble(source(statements)).data.hex(), expected.replace(" ", ""))

    def test_errors_name_their_line_and_cause(self):
        for statements, message in ERRORS.items():
            with self.subTest(statements[:60]):
                with self.assertRaises(ListingError) as caught:
                    assemble(source(statements))
                self.assertEqual(f"{caught.exception.line}: {caught.exception}"[:len(message)], message)

    def test_the_first_statement_is_the_version(self):
        for listing, cause in ((b"", "no statement"), (b"listing 2", "listing 1"), (b"a uleb 1", "listing 1"),
                               ("listing 1".encode("utf-16"), "UTF-16")):
            self.assertRaisesRegex(ListingError, cause, assemble, listing)

    def test_a_listing_as_an_editor_saves_it(self):
        self.assertEqual(assemble(b"\xef\xbb\xbf# note\r\n\r\nlisting 1\r\n\ta\tuleb 5 \r\n").data, b"\5")

    def test_a_stored_stream_is_kept_until_the_content_changes(self):
        stream = zlib.compress(b"abc\0", 0)
        for name in ("abc", "abd", "ab", "abc\\x00"):
            data = assemble(source(f'z zlib {{|s stored {stream.hex()}|a string "{name}"|}}')).data
            self.assertEqual(data == stream, name == "abc")
            self.assertEqual(zlib.decompress(data), name.replace("\\x00", "\0").encode() + b"\0")

    def test_blocks_nest_without_limit(self):
        nested = "".join(f"b{depth} {{|" for depth in range(5000)) + "a uleb size(b0)" + "|}" * 5000
        self.assertEqual(assemble(source(nested)).data, b"\1")

    def test_mutated_listings_give_bytes_or_a_listing_error(self):
        rng = random.Random(1)
        seeds = [source(statements) for statements in (*BYTES, *ERRORS)] + [
            (support.ROOT / f"conformance/vectors/{name}.lst").read_bytes()
            for name in ("ext103/everything-compressed-with-md5", "compact/example", "gcov1/example")]
        outcomes = set()
        for _ in range(5000):
            listing = mutate(rng, rng.choice(seeds))
            try:
                outcomes.add(type(assemble(listing).data))
            except ListingError as error:
                self.assertIn(error.line, range(1, len(listing.splitlines()) + 2), listing)
                self.assertTrue(str(error).isprintable(), listing)
                outcomes.add(ListingError)
        self.assertEqual(outcomes, {bytes, ListingError})

    def test_the_command(self):
        listing, output = self.tmp / "a.lst", self.tmp / "a.bin"
        self.assertEqual(self.ok(ASM, "-", stdin=source("a uleb 300")), b"\xac\2")
        self.assertEqual(support.run(ASM, listing).returncode, 2)
        listing.write_bytes(source("a uleb 1"))
        self.ok(ASM, listing, "-o", output)
        self.assertEqual((support.run(ASM, listing, "-o", listing).returncode, listing.read_bytes()),
                         (2, source("a uleb 1")))
        listing.write_bytes(source("a uleb 2|a uleb x"))
        done = support.run(ASM, listing, "-o", output)
        self.assertEqual((done.returncode, done.stderr.decode()), (1, f"{listing}:3: error: there is no label x\n"))
        self.assertEqual(output.read_bytes(), b"\1")


if __name__ == "__main__":
    support.main()
