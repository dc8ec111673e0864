"""The committed vectors are what the recipes give, and they cover what the suite promises."""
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

# The largest value of each field that holds content. Other fields are counts, indices, offsets,
# sizes, tags and summary figures, whose one right value follows from the content.
LARGEST = {"head": 2**64 - 1, "total": 2**64 - 1, "count": 2**64 - 1, "checksum": 2**64 - 1, "line": 65535,
           "discriminator": 2**32 - 1, "attributes": 2**32 - 1, "location": 2**32 - 1, "min_counter": 2**64 - 1,
           "counter_count": 2**32 - 1}

# Every known disagreement, crash and silent loss of an LLVM release, with vectors that show it.
DEFECTS = {
    "3.8 and later releases refuse each other's version": "raw102/minimal raw103/minimal",
    "inlinees at one location are merged": "text/two-inlinees-at-one-location raw102/two-inlinees-at-one-location",
    "5.0.0 counts locations, not inlinees": "raw103/llvm-5-counts-locations-as-inlinees",
    "a trailing space hangs": "text/space-after-count",
    "line 65536 invents a function": "raw102/line-derails-reader raw103/line-derails-reader",
    "an overflowing number reads as 0": "raw103/overflow-derails-reader",
    "a repeated function replaces the first": "text/function-repeated raw103/function-repeated",
    "10 to 13 refuse the context table": "ext103/minimal",
    "metadata with and without nested lists": "ext103/llvm-12-probes ext103/llvm-14-probes",
    "contexts as strings and as frames": "ext103/llvm-13-contexts ext103/llvm-14-contexts",
    "contexts mixed with plain names": "text/context-and-plain-name ext103/function-context-index-past-table",
    "contexts in the split layout": "ext103/context-flag-in-split-layout",
    "line 65536 with a discriminator is written": "text/record-line-65536 raw103/llvm-22-line-65536",
    "a hashed inlinee is written as text": "ext103/llvm-22-md5-inlinee text/hashed-inlinee",
    "hashed names are hashed again": "ext103/md5",
    "vtables without a record are dropped": "text/vtables-without-record",
    "vtables are written twice": "text/vtables-at-record-and-inlinee",
    "reading past a cut file": "ext103/last-byte-cut",
    "a section offset past the file": "ext103/section-offset-2p32-above",
    "a huge name count is allocated": "raw103/name-count-max32 raw103/name-count-2p62",
    "a huge plain size is allocated": "ext103/plain-size-2p40",
    "an empty context in text": "text/context-empty",
    "the hash 0": "ext103/hash-0",
    "a context without frames": "ext103/context-without-frames",
    "attributes before the checksum are lost": "text/attributes-then-checksum",
    "a vtable line reads as an inlinee": "text/vtables",
    "21 ignores the vtable flag": "ext103/llvm-22-vtables",
    "the two compact layouts": "compact/llvm-7 compact/llvm-8-example",
    "bodies in an unknown section are skipped": "ext103/bodies-under-type-33",
    "three summaries of one profile": "raw103/llvm-3.9-example raw103/llvm-8-example raw103/example",
    "opposite orders of ties": "raw103/llvm-13-ties raw103/llvm-14-ties",
    "text ends at a NUL": "text/nul-after-count",
}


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
        for name in ALL:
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

    def test_every_defect_has_a_vector(self):
        self.assertEqual([name for names in DEFECTS.values() for name in names.split() if name not in VECTORS], [])


if __name__ == "__main__":
    support.main()
