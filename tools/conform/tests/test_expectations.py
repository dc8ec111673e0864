"""The JSON expectation of each vector, and the same JSON as a reader's output."""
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

WITH_FILES = next(row["id"] for row in ROWS if row["features"] == "files,timestamps")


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


def leaves(value, path=()):
    """The path of every number, string and list element."""
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            if isinstance(value, list):
                yield (*path, key)
            yield from leaves(value[key], (*path, key))
    elif not isinstance(path[-1], int):
        yield path


class Output(support.Case):
    def answer(self, vector, document, *words):
        """The result of a reader that writes this for that vector."""
        file = self.tmp / "answer"
        file.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
        return conform("--reader", command("sh", "-c", 'cp "$0" "$2"', file, "{in}", "{out}"), "--only", vector,
                       *words)[vector]

    def test_no_change_of_content_passes(self):
        vectors = ["raw102/example", "ext103/everything-compressed-with-md5", "text/contexts", WITH_FILES]
        for vector in vectors:
            self.assertEqual(self.answer(vector, expectation(vector))["outcome"], "pass")
            for *way, last in leaves(expectation(vector)["profile"]):
                document = expectation(vector)
                owner = document["profile"]
                for key in way:
                    owner = owner[key]
                if way == ["flags"] and owner[last] not in ("fs", "partial"):
                    continue  # the functions imply it
                if isinstance(last, int):
                    del owner[last]
                elif isinstance(owner[last], int):
                    owner[last] += 1
                else:
                    owner[last] = str(int(owner[last]) + 1) if owner[last].isdigit() else owner[last] + "x"
                self.assertEqual(self.answer(vector, document)["outcome"],
                                 "bad-output" if last == "depth" else "misread", (vector, way, last))

    def test_verdicts(self):
        profile = expectation("text/function-repeated")["profile"]
        for vector, document, outcome in [
            ("text/function-repeated", {"profile": profile}, "pass"),
            ("text/function-repeated", {"verdict": "nonconforming"}, "pass"),
            ("text/function-repeated", {"verdict": "conforms", "profile": profile}, "wrong-verdict"),
            ("text/function-repeated", {"verdict": "nonconforming", "profile": {"functions": []}}, "misread"),
            ("text/context-empty", {"verdict": "unsupported"}, "wrong-verdict"),
            ("text/context-empty", {"profile": profile}, "accepted"),
            ("text/context-empty", {"verdict": "nonconforming", "profile": profile}, "accepted"),
            ("text/context-empty", {}, "bad-output"),
            ("text/example", {"verdict": "nonconforming"}, "rejected"),
            ("text/example", {"verdict": "conforms"}, "bad-output"),
        ]:
            self.assertEqual(self.answer(vector, document, "--formats", "text")["outcome"], outcome, (vector, document))

    def test_faults_are_placed(self):
        good = json.dumps(expectation("text/minimal"), indent=1)
        for old, new, said in [
            ('"10"', "10", "{out}: profile.functions[0].total: found 10, expected a decimal number below 2^64 in"),
            ('"10"', f'"{2**64 + 10}"', "total: found \"18446744073709551626\", expected"),
            ('"10"', '"+10"', 'total: found "+10"'),
            ('"line": 1', f'"line": {2**16 + 1}', "records[0].line: found 65537, expected a number from 0 to 65535"),
            ('"targets"', '"calls"', "records[0].calls: found [], expected no member of that name"),
            ('"name": "f"', '"name": "f\\u0000x"', "expected a string without NUL"),
            ('"name": "f"', '"name": {"hex": "6600"}', "name.hex: found \"6600\", expected pairs"),
            ('"name": "f"', '"name": {"hex": "666"}', "expected pairs"),
            ('"name": "f"', '"name": {"hex": "66", "md5": "1"}', "name.md5: found"),
            ('"schema": 1', '"schema": 2', "schema: found 2"),
            ('"schema": 1,', '"schema": 1', "{out}:3: not JSON"),
            ("\n}", "\n}{}", "not JSON"),
            ("\n}", "", "not JSON: unexpected end of data"),
        ]:
            result = self.answer("text/minimal", good.replace(old, new, 1).encode())
            self.assertEqual(result["outcome"], "bad-output", new)
            self.assertIn(said, result["message"])

    def test_spellings_of_an_ordinary_file(self):
        good = json.dumps(expectation("text/minimal"), indent=1)
        for text in "\ufeff" + good, "\n" + good.replace("\n", "\r\n") + "\r\n", good.replace('"f"', '{"hex": "66"}'):
            self.assertEqual(self.answer("text/minimal", text.encode())["outcome"], "pass")

    def test_text_that_starts_with_a_brace_is_still_text(self):
        self.assertEqual(self.answer("text/minimal", b"{f}:10:1\n 1: 10\n")["outcome"], "misread")

    def test_empty_text_holds_no_flags(self):
        self.assertEqual(self.answer("ext103/probes-flag-without-functions", b"")["outcome"], "pass")
        self.assertEqual(self.answer("ext103/minimal", b"")["outcome"], "misread")

    def test_json_is_no_output_for_a_writer(self):
        writer = command("sh", "-c", 'cp "$0" "$2"', VECTORS / "text/minimal.json", "{in}", "{out}")
        results = conform("--writer", writer, "--only", "profile/text/minimal")
        self.assertEqual(results["profile/text/minimal"]["outcome"], "bad-output")


support.main()
