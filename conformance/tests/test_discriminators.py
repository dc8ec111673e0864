"""`sprof42 probe` agrees with every row of the discriminator table."""
import csv
import json

import support

TYPES = ("block", "indirect", "direct")
FIELDS = ("index", "type", "attributes", "factor", "base", "duplication", "copy")


def rows(*uses):
    """Each row of those uses, without its empty cells, at both ends of its range of releases."""
    lines = (support.ROOT / "conformance/vectors/discriminators.tsv").read_text().splitlines()
    chosen = [({column: cell for column, cell in row.items() if cell != "-"}, f"llvm-{release}")
              for row in csv.DictReader(lines[1:], delimiter="\t") if row["use"] in uses
              for release in row["releases"].split("-")]
    assert chosen
    return chosen


def encode(row, release):
    options = (word for name in FIELDS if name in row for word in (f"--{name}", row[name]))
    return support.sprof42("probe", "encode", "--for", release, *options)


class Discriminators(support.Case):
    def test_values_decode_to_their_fields(self):
        for row, release in rows("both", "decode"):
            with self.subTest(row=row, release=release):
                decoded = json.loads(self.ok(support.SPROF42, "probe", "decode", row["value"], "--json",
                                             "--for", release, *["--fs"][:row["kind"] == "fs"]))
                wanted = {name: TYPES.index(row[name]) if name == "type" else int(row[name])
                          for name in FIELDS if name in row}
                wanted["kind"] = "probe" if row["kind"] == "probe" else "ordinary"
                if row["kind"] == "probe":
                    wanted["base_stored"] = "base" in row
                if row["kind"] == "fs":
                    wanted["passes"] = [int(bits) for bits in row["passes"].split(",")]
                self.assertEqual({name: decoded[name] for name in wanted}, wanted)

    def test_fields_encode_to_their_value(self):
        for row, release in rows("both"):
            with self.subTest(row=row, release=release):
                self.assertEqual(encode(row, release).stdout.decode(), row["value"] + "\n")

    def test_fields_that_fit_no_value_are_refused(self):
        for row, release in rows("refused"):
            with self.subTest(row=row, release=release):
                done = encode(row, release)
                self.assertEqual((done.returncode, done.stdout), (2, b""))
                self.assertIn(b"cannot encode", done.stderr)


if __name__ == "__main__":
    support.main()
