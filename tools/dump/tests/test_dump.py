"""`sprof42 dump`, with the assembler as its inverse."""
import os
import random
import re
import subprocess

import support
from listings import ROWS, VECTORS, assembled, listings


def statements(listing):
    """The field names and codings of a listing, in order."""
    return re.findall(rb"^ *(\w+) (uleb|u32|u64|string|bytes) ", listing, re.M)


def mutate(rng, original):
    data = bytearray(original)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        near = bytes((byte + rng.choice((-1, 1))) % 256 for byte in data[at:at + 1])
        data[at:at + rng.choice((1, 1, 1, 1, 0, 4, len(data)))] = rng.choice(
            (near, near, b"\0", b"\x80", b"\xff", b"", rng.randbytes(1)))
    return bytes(data)


class Dump(support.Case):
    def dump(self, data):
        return self.ok(support.SPROF42, "dump", "-", stdin=data)

    def test_every_vector_comes_back(self):
        files = [(VECTORS / row[5]).read_bytes() for row in ROWS]
        for (name, layout, verdict, *_), data, listing in zip(ROWS, files, listings(files), strict=True):
            self.assertEqual(assembled(listing), data, name)
            if verdict == "valid" and layout != "text":
                self.assertNotIn(b"undecoded", listing, name)

    def test_mutated_vectors_come_back(self):
        rng = random.Random(1)
        seeds = [(VECTORS / row[5]).read_bytes() for row in ROWS if row[1] != "text" and row[2] == "valid"]
        seeds = [seed for seed in seeds if len(seed) < 2000]
        files = [mutate(rng, rng.choice(seeds)) for _ in range(500)]
        for data, listing in zip(files, listings(files), strict=True):
            self.assertEqual(assembled(listing), data, data.hex())

    def test_the_limits_can_be_raised(self):
        for name in "raw102/depth-1001.bin", "ext103/name-above-1-mib.bin":
            self.assertEqual([self.ok(support.SPROF42, "dump", "--max-depth=1000000", "--max-name=2M", VECTORS / name)],
                             listings([(VECTORS / name).read_bytes()]))

    def test_fields_have_the_names_and_codings_of_the_vectors(self):
        for name in ("raw101/example", "raw103/example", "compact/example", "ext103/everything",
                     "ext103/contexts-with-md5", "ext103/compressed", "gcov704/example", "gcov2/example",
                     "gcov3/everything", "ext104/everything", "raw104/example"):
            listed = statements((VECTORS / f"{name}.lst").read_bytes())
            dumped = statements(self.dump((VECTORS / f"{name}.bin").read_bytes()))
            self.assertEqual(dumped[:len(listed)], listed, name)

    def test_an_edit_is_the_only_change(self):
        """The vector's own listing has every formula, so the same edit to it gives the right file."""
        total, name = (rb"total uleb 100\b", b"total uleb 100000000"), (rb'"main"', b'"main_loop"')
        record = (rb"count u64 70\b", b"count u64 71")
        for vector, edit in (("raw102/example", name), ("compact/example", total), ("ext103/example", total),
                             ("ext103/example", name), ("ext103/split", total), ("ext103/compressed", total),
                             ("ext103/compressed", name), ("ext103/only-bodies-compressed", total),
                             ("gcov2/example", record), ("gcov2/example", (rb'"main"', b'"mains"')),
                             ("ext104/compressed", total), ("gcov3/everything", (rb'"a.c"', b'"a/longer.c"')),
                             ("gcov3/example", (rb"(count u64 70\b.*)", rb"\1\nspare u64 0")),
                             ("gcov1/example", name), ("gcov704/example", (rb'"foo"', b'"fool"'))):
            with self.subTest(vector=vector, edit=edit):
                original = (VECTORS / f"{vector}.bin").read_bytes()
                edited = assembled(re.sub(*edit, self.dump(original)))
                self.assertNotEqual(edited, original)
                self.assertEqual(edited, assembled(re.sub(*edit, (VECTORS / f"{vector}.lst").read_bytes())))

    def test_a_wrong_offset_stays_a_number(self):
        listing = self.dump((VECTORS / "ext103/offset-inside-function.bin").read_bytes())
        self.assertRegex(listing, rb"function_offset uleb function_(?s:.*)\[OFFSETS-WRONG\]\n *function_offset uleb \d")

    def test_a_broken_file_shows_its_fault_and_then_its_bytes(self):
        listing = self.dump((VECTORS / "raw102/record-count-2p64.bin").read_bytes())
        self.assertRegex(listing, rb"discriminator uleb 1 .*\n# malformed: .*\[NUM-OVERFLOW\]\nundecoded bytes 80 80")

    def test_names_reach_the_terminal_escaped(self):
        listing = self.dump((VECTORS / "raw102/name-with-escape.bin").read_bytes())
        self.assertIn(rb'name string "f\x1b[2J"', listing)
        self.assertNotIn(b"\x1b", listing)

    def test_no_comment_holds_a_marker_for_ci(self):
        ordered = self.ok(support.SPROF42, "convert", "-", "--to", "raw103", stdin=b"a##[error]boom:1:1\nmain:1:1\n")
        listing = self.ok(support.SPROF42, "dump", "-", stdin=ordered.replace(b"a##[", b"x##["))
        self.assertRegex(listing, rb"boom.*ORDER-NAMES")
        self.assertNotIn(b"##[", listing)

    def test_the_examples_of_the_manual(self):
        manual = (support.ROOT / "docs" / "vectors.md").read_text()
        (self.tmp / "conformance").symlink_to(VECTORS.parent)
        self.ok("env", "-C", self.tmp, f"PATH={support.SPROF42.parent}:{os.environ['PATH']}",
                "sh", "-ec", re.search(r"```sh\n(.*?)```", manual, re.S)[1])
        report = support.sprof42("check", self.tmp / "case.afdo").stdout
        self.assertEqual(re.findall(rb"\[([A-Z-]+)\]", report), [b"LINE-RANGE"])
        example = assembled(re.search(r"```\n(listing 1.*?)```", manual, re.S)[1].encode())
        self.assertIn(b"[NUM-PADDED]", self.ok(support.SPROF42, "check", "-", stdin=example))

    def test_a_file_past_a_limit_is_exit_3_and_has_no_listing(self):
        for option, rule in (("input", "INPUT"), ("inflated", "INFLATED"), ("depth", "DEPTH"), ("name", "NAME")):
            vector = "raw102/recursive-inlining.bin" if option == "depth" else "ext103/compressed.bin"
            with self.subTest(option):
                done = support.sprof42("dump", f"--max-{option}", 1, VECTORS / vector, "-o", self.tmp / "out")
                self.assertEqual(done.returncode, 3)
                self.assertEqual(re.findall(r"\[([A-Z-]+)\]", done.stderr.decode()), [f"LIMIT-{rule}"])
                self.assertEqual(list(self.tmp.iterdir()), [])

    def test_memory_is_a_few_times_the_input(self):
        """Every field has one byte, which is the most fields that a file can have."""
        def peak(records):
            body = b"\1\0\1\0" * 100
            path = self.tmp / "many"
            path.write_bytes(assembled(b"listing 1\nmagic uleb 0x5350524f463432ff\nversion uleb 102")
                             + b"\1f\0" + (b"\0\0\x64\x64" + body + b"\0") * (records // 100))
            child = subprocess.Popen([support.SPROF42, "dump", path], stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            self.assertEqual(child.returncode, 0)
            return usage.ru_maxrss * 1024, path.stat().st_size

        (small, small_size), (large, large_size) = peak(100), peak(250_000)
        self.assertLess(large - small, 10 * (large_size - small_size))

    def test_a_file_that_cannot_be_read_is_exit_2(self):
        self.assertEqual(support.sprof42("dump", self.tmp / "absent").returncode, 2)


if __name__ == "__main__":
    support.main()
