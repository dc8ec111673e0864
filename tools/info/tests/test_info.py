"""`info`."""
import re
import struct

import cli
import support
from cli import CASES, EXAMPLE, EXAMPLE_102

VECTORS = support.ROOT / "conformance/vectors"


class Info(cli.Case):
    def test_counts_and_readers(self):
        info = self.json("info", "-", stdin=EXAMPLE_102)
        info.pop("features")
        self.assertEqual(info, {"path": "-", "format": "raw102", "version": 102, "verdict": "conforms", "functions": 2,
                                "inlinees": 1, "depth": 1, "records": 4, "targets": 2, "names": 4, "symbols": 0,
                                "samples": "115", "thresholds": {"hot": "10", "cold": "10"},
                                "readers": ["llvm-3.8"], "sections": []})

    def test_the_text_has_a_line_for_each_figure(self):
        self.assertEqual(re.sub(r" \(.+\)", "", self.exits(0, "info", "-", stdin=EXAMPLE_102)[0]), """\
file       -
format     raw102
version    102
verdict    conforms
features   none
functions  2
inlinees   1
depth      1
records    4
targets    2
names      4
symbols    0
count sum  115
thresholds hot from 10, cold up to 10
readers    llvm-3.8
""")

    def test_each_format_has_its_own_version(self):
        for name, versions in (("text/example.prof", []), ("gcov704/example.bin", ["*704"]),
                               ("gcov2/example.bin", ["2"])):
            self.assertEqual(re.findall(r"\nversion +(.*)", self.exits(0, "info", VECTORS / name)[0]), versions)

    def test_every_section_has_a_row_with_its_flags(self):
        extensible = self.convert(EXAMPLE, "ext103", "--partial", "--fs", "--compress")
        text = self.exits(0, "info", "-", stdin=extensible)[0]
        self.assertIn("\nfeatures   fs, partial\n", text)
        rows = [re.split("  +", line.strip()) for line in text.split("flags\n")[1].splitlines()]
        table = struct.iter_unpack("<4Q", extensible[18:242])
        self.assertEqual([[*row[:2], *row[3:5]] for row in rows],
                         [[str(n), str(kind), str(at), str(size)] for n, (kind, _, at, size) in enumerate(table)])
        self.assertEqual([row[5] for row in rows], ["compressed, partial, fs", *["compressed"] * 6])
        self.assertRegex(self.exits(0, "info", VECTORS / "ext103/unknown-section-empty.bin")[0], r" unknown +\d+ +0\n")

    def test_a_file_that_cannot_be_read_has_no_figures(self):
        self.assertEqual(self.exits(2, "info", self.tmp / "absent")[0], "")
        self.assertRegex(self.exits(1, "info", CASES / "binary/raw-cut.bin")[0], "\nverdict    nonconforming\n$")

    def test_sections(self):
        extensible = self.convert(EXAMPLE, "ext103", "--partial")
        self.assertEqual([(item["type"], item["offset"], item["size"])
                          for item in self.json("info", "-", stdin=extensible)["sections"]],
                         [(1, 242, 85), (2, 327, 18), (6, 345, 1), (4, 382, 5),
                          (32, 346, 36), (3, 382, 0), (5, 387, 0)])
        self.assertRegex(self.exits(0, "info", "-", stdin=extensible)[0], r"\n +0 +1 +summary +242 +85 +partial\n")

    def test_an_unsupported_version_is_named(self):
        info = self.json("info", CASES / "binary/ext-v105.afdo", status=3)
        self.assertEqual((info["version"], info["verdict"]), (105, "unsupported"))


if __name__ == "__main__":
    support.main()
