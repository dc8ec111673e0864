"""Small files that claim to be huge are refused for that cause, in 256 MiB of address space."""
import random
import struct

import support
from wire import COMPACT, EMPTY_SUMMARY, EXT, RAW, extensible, name_table, nest, packed, raw102, uleb

HUGE = 2**62
WORD = 2**32 - 1
NONCONFORMING, NO_VERDICT = 1, 3
SUMMARY, NAMES = (1, 0, EMPTY_SUMMARY), (2, 0, name_table([b"f"]))
CONTEXT_SUMMARY = (1, 1 << 33, EMPTY_SUMMARY)


def gcov(*words):
    return b"adcg" + struct.pack(f"<{4 + len(words)}I", 1, 0, 0xaa000000, 0, *words)


def gcov_function(*words):
    return gcov(1, 1, 0, 0xac000000, 0, 1, 0, 0, 0, *words)


def section_of_size(size):
    return extensible(NAMES)[:42] + struct.pack("<Q", size) + NAMES[2]


# Each holds a count that the bytes after it cannot satisfy. The message gives the field and the claim.
COUNTS = [
    ("name_count", HUGE, RAW + uleb(102, HUGE)),
    ("name_count", WORD, RAW + uleb(102, WORD)),
    ("cutoff_count", HUGE, RAW + uleb(103, 0, 0, 0, 0, 0, HUGE)),
    ("record_count", WORD, raw102([b"f"], uleb(0, 0, 0, WORD))),
    ("target_count", WORD, raw102([b"f"], uleb(0, 0, 0, 1, 1, 0, 1, WORD))),
    ("inlinee_count", WORD, raw102([b"f"], uleb(0, 0, 0, 0, WORD))),
    ("name_count", HUGE, COMPACT + uleb(103) + EMPTY_SUMMARY + uleb(HUGE)),
    ("section_count", HUGE, EXT + uleb(103) + struct.pack("<Q", HUGE)),
    ("name_count", HUGE, extensible(SUMMARY, (2, 3 << 32, uleb(HUGE)))),
    ("context_count", HUGE, extensible(CONTEXT_SUMMARY, NAMES, (6, 0, uleb(HUGE)))),
    ("frame_count", WORD, extensible(CONTEXT_SUMMARY, NAMES, (6, 0, uleb(1, WORD)))),
    ("offset_count", HUGE, extensible(SUMMARY, NAMES, (4, 0, uleb(HUGE)))),
    ("nested_count", WORD, extensible(SUMMARY, NAMES, (6, 0, uleb(0)), (5, 1 << 32, uleb(0, 1, WORD)))),
    ("vtable_site_count", WORD, extensible((1, 1 << 37, EMPTY_SUMMARY), NAMES, (32, 0, uleb(0, 0, 0, 0, 0, WORD)))),
    ("name_count", WORD, gcov(WORD)),
    ("name_length", WORD, gcov(1, WORD, 0)),
    ("function_count", WORD, gcov(1, 1, 0, 0xac000000, 0, WORD)),
    ("record_count", WORD, gcov_function(WORD, 0)),
    ("inlinee_count", WORD, gcov_function(0, WORD)),
    ("target_count", WORD, gcov_function(1, 0, 0, WORD, 0, 0)),
]


class Claims(support.Case):
    def refused(self, data, status, *causes, options=()):
        file = self.tmp / "claim"
        file.write_bytes(data)
        output = ["--to", "raw103", "-o", self.tmp / "out"]
        for command in (["check"], ["convert", *output], ["merge", *output], ["diff", file]):
            with self.subTest(causes=causes, command=command[0]):
                done = support.run("sh", "-c", 'ulimit -v 262144 && exec "$@"', "sh", support.SPROF42, *command, file,
                                   *options)
                said = (done.stdout + done.stderr).decode()
                self.assertEqual(done.returncode, status, said[-500:])
                for cause in causes:
                    self.assertTrue(cause in said, f"no {cause!r} in {said[-500:]}")
                self.assertFalse((self.tmp / "out").exists())

    def test_counts(self):
        for field, claim, data in COUNTS:
            self.refused(data, NONCONFORMING, "FILE-TRUNCATED", f"{field} is {claim}")

    def test_sizes(self):
        self.refused(section_of_size(HUGE), NONCONFORMING, "SECTION-BOUNDS", str(HUGE))
        self.refused(section_of_size(2**64 - 1), NONCONFORMING, "SECTION-BOUNDS")
        table_position = COMPACT + uleb(103) + EMPTY_SUMMARY + uleb(0) + struct.pack("<Q", HUGE)
        self.refused(table_position, NONCONFORMING, "SECTION-BOUNDS", str(HUGE))

    def test_inflated_sizes(self):
        self.refused(extensible(SUMMARY, (2, 1, packed(b"\0", 2**40))), NONCONFORMING, "ZLIB-SIZE", str(2**40))
        self.refused(extensible(SUMMARY, (2, 1, uleb(1, HUGE))), NONCONFORMING, "ZLIB-SIZE", str(HUGE))
        # A stream of this length could inflate to so much, so only inflating shows that it does not.
        noise = random.Random(1).randbytes(400_000)
        self.refused(extensible(SUMMARY, (2, 1, packed(noise, 400_000_000))), NONCONFORMING, "ZLIB-SIZE", "400000000",
                     options=["--max-inflated", "4G"])

    def test_a_true_inflated_size_that_does_not_fit(self):
        file = extensible((1, 1, packed(bytes(300_000_000))))
        self.refused(file, NO_VERDICT, "LIMIT-INFLATED", "for a file of this size")
        self.refused(file, NO_VERDICT, "out of memory", options=["--max-inflated", "4G"])

    def test_depths(self):
        self.refused(raw102([b"f"], nest(100_000)), NO_VERDICT, "LIMIT-DEPTH")
        self.refused(gcov_function(0, 1, *[0, 0, 0, 1] * 20_000, 0, 0, 0, 0), NO_VERDICT, "LIMIT-DEPTH")
        self.refused(b"[" + b"f:1 @ " * 100_000 + b"f]:1:1\n", NO_VERDICT, "LIMIT-DEPTH")
        self.refused(b"f:1:1\n" + b"".join(b" " * d + b"1: f:1\n" for d in range(1, 1100)), NO_VERDICT, "LIMIT-DEPTH")


if __name__ == "__main__":
    support.main()
