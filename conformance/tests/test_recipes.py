"""The committed vectors are what the recipes give, and they cover what the suite promises."""
import csv
import fnmatch
import re
import sys
import unittest
import zlib
from collections import defaultdict

import support

sys.path.append(str(support.ROOT / "conformance" / "recipes"))
import make_vectors  # noqa: E402
from vector import ALL  # noqa: E402

VECTORS = make_vectors.all_vectors()
ERRATA = support.ROOT / "conformance" / "matrix" / "errata.tsv"

# The largest value of each field that holds content. Other fields are counts, indices, offsets,
# sizes, tags and summary figures, whose one right value follows from the content.
LARGEST = {"head": 2**64 - 1, "total": 2**64 - 1, "count": 2**64 - 1, "checksum": 2**64 - 1, "line": 65535,
           "discriminator": 2**32 - 1, "attributes": 2**32 - 1, "location": 2**32 - 1, "min_counter": 2**64 - 1,
           "counter_count": 2**32 - 1, "timestamp": 2**64 - 1}


def field_of(key):
    """The fields of all section table entries are one, and so are those of all compressed frames."""
    return re.sub(r"^\w+\.(?=section_|plain_|packed_)|#\d+$", "", key)


class Recipes(unittest.TestCase):
    def test_files_are_what_the_recipes_give(self):
        if "ng" in zlib.ZLIB_RUNTIME_VERSION:
            self.skipTest("zlib-ng deflates to other bytes than zlib")
        wanted, present = make_vectors.all_files(), make_vectors.files_on_disk()
        stale = sorted(name for name in wanted.keys() | present.keys() if wanted.get(name) != present.get(name))
        self.assertEqual(stale[:20], [], "run conformance/recipes/make_vectors.py")

    def test_size_and_ids(self):
        self.assertGreaterEqual(len(VECTORS), 500)
        for name in [*ALL, "raw104", "ext104"]:
            self.assertEqual(VECTORS[f"{name}/minimal"].verdict, "valid")
        for vector in VECTORS.values():
            self.assertRegex(vector.id, r"^[a-z0-9]+/[a-z0-9][a-z0-9.-]*$")
            self.assertLess(len(vector.data), 100_000, vector.id)
            self.assertIn(vector.since, range(1, make_vectors.SUITE + 1), vector.id)

    def test_no_bytes_have_two_verdicts(self):
        verdicts = {}
        for vector in VECTORS.values():
            verdict = verdicts.setdefault(vector.data, (vector.verdict, vector.id))
            self.assertEqual(verdict[0], vector.verdict, (verdict[1], vector.id))

    def test_every_number_field_has_its_edges(self):
        fields, decodable, faulty = set(), defaultdict(set), set()
        for vector in VECTORS.values():
            for key, value in vector.numbers:
                fields.add((vector.layout, field_of(key)))
                if vector.decodable:
                    decodable[vector.layout, field_of(key)].add(value)
            faulty |= {(vector.layout, field_of(key)) for key in vector.broken_keys}
        self.assertGreater(len(fields), 150)
        for layout, key in sorted(fields):
            largest = LARGEST.get(key.rpartition(".")[2])
            with self.subTest(layout=layout, field=key):
                if largest:
                    self.assertLessEqual({0, largest}, decodable[layout, key])
                if not (largest and layout.startswith("gcov")):  # there, no value is out of range
                    self.assertTrue((layout, key) in faulty, "no vector has a wrong value in it")

    def test_every_erratum_has_a_vector(self):
        """Each choice of inputs in errata.tsv must select a vector, unless it selects generated profiles."""
        rows = [line for line in ERRATA.read_text().splitlines() if not line.startswith("#")]
        choices = {(row["erratum"], choice) for row in csv.DictReader(rows, delimiter="\t")
                   for choice in row["inputs"].split() if not choice.startswith("generated/")}
        self.assertGreater(len(choices), 50)
        labels = [(vector.id, "profile/" + vector.id, vector.rule, *("+" + name for name in vector.features))
                  for vector in VECTORS.values()]
        self.assertEqual([(erratum, choice) for erratum, choice in sorted(choices) if not any(
            all(fnmatch.filter(names, pattern) for pattern in choice.split("&")) for names in labels)], [])


if __name__ == "__main__":
    support.main()
