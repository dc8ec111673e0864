"""The JSON expectation of each vector."""
import csv
import hashlib
import json
import re
import sys
from pathlib import Path

import jsonschema
import support
from fixtures import command

VECTORS = support.ROOT / "conformance" / "vectors"
ROWS = list(csv.DictReader((VECTORS / "manifest.tsv").read_text().splitlines()[1:], delimiter="\t"))
SCHEMA = jsonschema.Draft202012Validator(json.loads((VECTORS.parent / "expectation.schema.json").read_text()))


def conform(*words):
    done = support.sprof42("conform", "--max-memory", "none", "--timeout", 60, "--report", "json", *words)
    return {result["id"]: result for result in json.loads(done.stdout)["results"]}


def expectation(vector):
    return json.loads((VECTORS / f"{vector}.json").read_text())


class WholeSuite(support.Case):
    def test_each_fits_the_schema_and_the_manifest(self):
        SCHEMA.check_schema(SCHEMA.schema)
        profiles = {}
        for row in ROWS:
            found = expectation(row["id"])
            self.assertEqual([found[key] for key in ("id", "file", "format", "class")],
                             [row[key] for key in ("id", "file", "format", "class")])
            self.assertEqual(found["rules"][:1], [] if row["class"] == "valid" else [row["rule"]])
            self.assertEqual("profile" in found, row["expected"] != "-", row["id"])
            if "profile" in found:  # many vectors share one, and the validator is slow
                profiles[json.dumps(found["profile"])] = found["profile"]
                found["profile"] = {"functions": []}
            SCHEMA.validate(found)
        for profile in profiles.values():
            SCHEMA.validate({"profile": profile})

    def test_each_passes_as_an_output(self):
        """So the JSON agrees with the `expected` file, and through it with the codec."""
        for row in ROWS:
            link = self.tmp / hashlib.md5((VECTORS / row["file"]).read_bytes()).hexdigest()
            if not link.exists():
                link.symlink_to(VECTORS / f"{row['id']}.json")
        results = conform("--reader", command("sh", "-c", 'set -- "$2" $(md5sum <"$1"); exec cp "$0/$2" "$1"',
                                              self.tmp, "{in}", "{out}"))
        self.assertEqual({name: result["message"] for name, result in results.items()
                          if result["outcome"] != "pass"}, {})
        self.assertEqual(len(results), len(ROWS))

    def test_sprof42_gives_every_verdict_and_rule(self):
        results = conform("--checker", command(support.SPROF42, "check", "{in}"), "--strict")
        self.assertEqual({name: result["outcome"] for name, result in results.items()},
                         {row["id"]: "pass" for row in ROWS})

    def test_reader_of_one_format_needs_no_other(self):
        reader = command(sys.executable, "-IS", Path(__file__).resolve().with_name("raw102_reader.py"), "{in}", "{out}")
        results = conform("--reader", reader, "--only", "raw102")
        self.assertGreater(len(results), 100)
        self.assertEqual({name: result["message"] for name, result in results.items()
                          if result["outcome"] != "pass"}, {})

    def test_features_none_feeds_no_metadata_line(self):
        line = re.compile(rb"^[ \t]+!", re.MULTILINE)
        with_lines = {row["id"] for row in ROWS
                      if row["format"] == "text" and line.search((VECTORS / row["file"]).read_bytes())}
        self.assertIn("text/attributes-0-spelled", with_lines)
        results = conform("--reader", "true {in}", "--only", "text", "--features", "none")
        self.assertEqual({results[name]["outcome"] for name in with_lines}, {"skipped"})
        self.assertEqual(results["text/example"]["outcome"], "pass")
        spy = command("sh", "-c", 'cat "$1" >>"$0"; cp "$1" "$2"', self.tmp / "fed", "{in}", "{out}")
        conform("--writer", spy, "--features", "none")
        self.assertIn(b"main:100:1", (self.tmp / "fed").read_bytes())
        self.assertNotRegex((self.tmp / "fed").read_bytes(), line)


support.main()
