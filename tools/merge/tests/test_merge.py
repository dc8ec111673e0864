"""`merge`."""
import re

import cli
import support
from cli import CASES, EXAMPLE, EXAMPLE_102

LARGEST = 2**64 - 1


def scaled(factor):
    """EXAMPLE with every count multiplied. A count is a number that follows a colon."""
    return re.sub(r"(: ?)(\d+)", lambda found: f"{found[1]}{int(found[2]) * factor}", EXAMPLE.decode())


class Merge(cli.Case):
    def setUp(self):
        super().setUp()
        self.text, self.raw = self.file("a, b.prof", EXAMPLE), self.file("b.raw", EXAMPLE_102)

    def merged(self, *words, stdin=b""):
        return self.exits(0, "merge", "--to", "text", *words, stdin=stdin)[0]

    def test_counts_add_across_formats_and_weights(self):
        self.assertEqual(self.merged(self.text, self.text), scaled(2))
        self.assertEqual(self.merged("-", "--weighted-input", f"3,{self.text}", self.raw, stdin=EXAMPLE), scaled(5))

    def test_input_list_as_people_save_it(self):
        listed = f"\ufeff# inputs\r\n{self.text}\r\n\r\n 10, {self.raw} \r\n100,{self.text}"
        self.assertEqual(self.merged("--input-files", self.file("list", listed)), scaled(111))

    def test_a_bad_list_names_its_line(self):
        for line, cause in (("0,x", "weight 0"), (f"{LARGEST + 1},x", "64 bits"), ("3,", "path"), ("a\rb", "return")):
            listed = self.file("list", f"{self.text}\n{line}\n")
            self.assertRegex(self.exits(2, "merge", "--to", "text", "--input-files", listed)[1], f"list:2: .*{cause}")

    def test_wrong_usage(self):
        absent = self.tmp / "absent"
        for words, message in (((), "at least one input"), (("--weighted-input", self.raw), "a whole number, a comma"),
                               (("--weighted-input", f"0,{self.raw}"), "weight 0"),
                               (("--input-files", absent, "--input-files", self.file("list", str(self.raw))),
                                "absent: No such file")):
            output, errors = self.exits(2, "merge", "--to", "text", *words)
            self.assertEqual((output, errors.count(message)), ("", 1))

    def test_plain_files_come_before_weighted_ones(self):
        first, second = (self.file(f"{n}.prof", f"f:1:0\n 1: 1\n !Attributes: {n}\n") for n in (2, 3))
        self.assertEqual(self.merged("--weighted-input", f"1,{second}", first), "f:2:0\n 1: 2\n !Attributes: 2\n")

    def test_saturation_needs_lossy(self):
        words = ("--weighted-input", f"{LARGEST}," + str(self.file("f", "f:2:0\n")))
        self.assertRegex(self.exits(1, "merge", "--to", "text", *words)[1], "error: .*LOSS-SATURATED")
        self.assertEqual(self.merged(*words, "--lossy"), f"f:{LARGEST}:0\n")

    def test_a_checksum_conflict_needs_lossy(self):
        paths = [self.file(f"{n}.prof", f"f:1:0\n 1: 1\n !CFGChecksum: {n}\n") for n in (7, 8)]
        self.assertRegex(self.exits(1, "merge", "--to", "text", *paths)[1], "8.prof: error: .*LOSS-CHECKSUM")
        self.assertIn("!CFGChecksum: 7", self.merged(*paths, "--lossy"))

    def test_small_inputs_that_are_added_together_keep_their_own_names_and_weights(self):
        records = "".join(f" {line}: 1\n" for line in range(1, 1000))
        large = self.file("large", f"f:999:0\n{records} !CFGChecksum: 7\n")
        small = [self.file(f"small{n}", f"f:1:0\n {1000 + n}: 1\n !CFGChecksum: {8 if n == 22 else 7}\n")
                 for n in range(1, 41)]
        words = (large, "--input-files", self.file("list", "".join(f"{n},{p}\n" for n, p in enumerate(small, 1))))
        errors = self.exits(1, "merge", "--to", "text", *words)[1]
        self.assertRegex(errors, "(?s)small22: error: .*LOSS-CHECKSUM.*small22 was not merged")
        self.assertEqual(errors.count("/small"), 2)
        added = "".join(f" {1000 + n}: {n}\n" for n in range(1, 41) if n != 22)
        self.assertEqual(self.merged(*words, "--lossy"), f"f:{999 + 820 - 22}:0\n{records}{added} !CFGChecksum: 7\n")

    def test_inputs_with_long_names_do_not_pile_up(self):
        large = self.file("large", "f:0:0\n" + "".join(f" {line}: 0\n" for line in range(20000)))
        named = self.file("named", "g" * 1000000 + ":1:0\n 1: 1\n")
        limit = () if cli.SANITIZED else ("sh", "-c", 'ulimit -v 100000; exec "$@"', "sh")
        self.assertIn(b"g:150:0\n", self.ok(*limit, support.SPROF42, "merge", "--to", "text", large, *[named] * 150))

    def test_a_bad_input_stops_it(self):
        for status, bad in ((1, CASES / "binary/raw-cut.bin"), (2, self.tmp / "absent")):
            self.assertEqual(self.exits(status, "merge", "--to", "text", "--lossy", self.text, bad, self.raw)[0], "")


if __name__ == "__main__":
    support.main()
