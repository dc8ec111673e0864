"""Every reader and every parser has a harness, and every harness is given something to read."""
import json
import re
import sys

import support

sys.path.insert(0, str(support.ROOT / "fuzz"))
from fuzzlib import project  # noqa: E402

HARNESSES = "".join(path.read_text() for path in (project.FUZZ / "harness").rglob("*.c"))
HEADER = (support.ROOT / "codec" / "include" / "sprof42.h").read_text()
FORMATS = re.findall(r"sprof42_(\w+),", re.search(r"enum sprof42_format \{.*?\}", HEADER, re.DOTALL)[0].lower())[1:]


class HarnessTest(support.Case):
    def test_every_parser_is_called_by_a_harness(self):
        sources = "".join(source.read_text() for folder in ["program", "tools"]
                          for source in (support.ROOT / folder).rglob("*.c"))
        # A function of one line that only chooses among other parsers needs no harness.
        choosers = re.findall(r"(\w+_parse)\(.*\{\n    return .*_parse\b.*\n\}", sources)
        parsers = set(re.findall(r"\b(\w+_parse)\(", sources)) - set(choosers)
        self.assertIn("manifest_parse", parsers)
        self.assertEqual({name for name in parsers if f"{name}(" not in HARNESSES}, set())

    def test_every_format_has_a_harness_whose_corpus_holds_such_a_file(self):
        self.assertIn("gcov3", FORMATS)
        for name in FORMATS:
            with self.subTest(name):
                target = name.rstrip("0123456789")
                self.assertIn(target, project.TARGETS)
                self.assertIn("oracle_reader(", (project.FUZZ / "harness" / f"{target}.c").read_text())
                done = support.sprof42("check", "--report", "json", *project.committed(target))
                self.assertIn(name, {file["format"] for file in json.loads(done.stdout)["files"]})

    def test_the_oracle_converts_to_every_format_that_is_written(self):
        conversions = (project.FUZZ / "oracle" / "writing.c").read_text()
        written = [name for name in FORMATS if support.sprof42("convert", "-", "--lossy", "--to", name,
                                                               stdin=b"f:1:1\n 1: 1\n").returncode == 0]
        self.assertIn("raw102", written)
        self.assertEqual([name for name in written if f'"to {name}"' not in conversions], [])

    def test_every_target_has_a_corpus_and_every_stored_input_a_target(self):
        self.assertEqual(sorted(path.name for path in (project.FUZZ / "corpus").iterdir()), project.HARNESSES)
        self.assertLessEqual({path.name for path in (project.FUZZ / "regressions").iterdir()},
                             {*project.HARNESSES, *project.OPTIONAL_TARGETS})

    def test_the_driver_does_not_pass_without_inputs(self):
        driver = support.BUILD / "fuzz" / "fuzz_raw"
        self.assertEqual(support.run(driver, self.tmp).returncode, 2)
        self.assertEqual(support.run(driver, project.FUZZ / "corpus" / "raw", self.tmp / "absent").returncode, 2)


if __name__ == "__main__":
    support.main()
