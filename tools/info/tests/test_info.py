"""`info`."""
import cli
import support
from cli import CASES, EXAMPLE, EXAMPLE_102


class Info(cli.Case):
    def test_counts_and_readers(self):
        info = self.json("info", "-", stdin=EXAMPLE_102)
        info.pop("features")
        self.assertEqual(info, {"path": "-", "format": "raw102", "version": 102, "verdict": "conforms", "functions": 2,
                                "inlinees": 1, "depth": 1, "records": 4, "targets": 2, "names": 4, "symbols": 0,
                                "samples": "115", "thresholds": {"hot": "10", "cold": "10"},
                                "readers": ["llvm-3.8"], "sections": []})
        self.assertIn("\nreaders    llvm-3.8\n", self.exits(0, "info", "-", stdin=EXAMPLE_102)[0])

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
