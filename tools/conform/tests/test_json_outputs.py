"""JSON as the output of a reader."""
import csv
import json

import support
from fixtures import command
from scripted import OBEY, ScriptedCase, Vector, writes

VECTORS = support.ROOT / "conformance" / "vectors"
ROWS = {row["id"]: row
        for row in csv.DictReader((VECTORS / "manifest.tsv").read_text().splitlines()[1:], delimiter="\t")}
WITH_FILES = next(name for name, row in ROWS.items() if row["features"] == "files,timestamps")
UNSUPPORTED = next(name for name, row in ROWS.items() if row["class"] == "unsupported")


def expectation(vector):
    return json.loads((VECTORS / f"{vector}.json").read_text())


def leaves(value, path=()):
    """The path of every number, string and list element."""
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            if isinstance(value, list):
                yield (*path, key)
            yield from leaves(value[key], (*path, key))
    elif not isinstance(path[-1], int):
        yield path


def changes(vector):
    """The vector's expectation with each value changed or left out in turn, and the outcome of that."""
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
        yield vector, document, "bad-output" if last == "depth" else "misread"


class Output(ScriptedCase):
    def assert_answers(self, rows):
        """Each row has a real vector, what a reader writes for it, and a part of the message on that."""
        vectors = {}
        for number, (name, document, _) in enumerate(rows):
            row = ROWS[name]
            meaning = b"" if row["expected"] == "-" else (VECTORS / row["expected"]).read_bytes()
            text = document if isinstance(document, str) else json.dumps(document)
            vectors[f"text/{number:03}"] = Vector(writes(text), row["class"], meaning=meaning)
        self.vectors(vectors)
        messages = self.results(int(any(row[2] != "pass" for row in rows)), "--reader", OBEY)
        self.assertEqual(len(messages), len(rows))
        for (name, document, said), message in zip(rows, messages.values()):
            self.assertIn(said, message, (name, document))

    def test_no_change_of_content_passes(self):
        for vector in "raw102/example", "ext103/everything-compressed-with-md5", "text/contexts", WITH_FILES:
            self.assert_answers([(vector, expectation(vector), "pass"), *changes(vector)])

    def test_depths_give_the_tree(self):
        depths = 1, 2, 3, 3, 1, 2, 2, 1
        text = "f:9:0\n" + "".join(f"{' ' * depth}{line}: g:9\n" for line, depth in enumerate(depths))
        inlinees = [{"depth": depth, "line": line, "discriminator": 0, "name": "g", "total": "9", "records": []}
                    for line, depth in enumerate(depths)]
        functions = [{"name": name, "head": "0", "total": "9", "records": [], "inlinees": inlinees} for name in "fh"]
        self.vectors({"text/a": Vector(writes(json.dumps({"profile": {"functions": functions}})),
                                       meaning=(text + text.replace("f", "h")).encode())})
        self.assertEqual(self.results(0, "--reader", OBEY), {"text/a": "pass"})

    def test_verdicts(self):
        profile = expectation("text/function-repeated")["profile"]
        self.assert_answers([
            ("text/function-repeated", {"profile": profile}, "pass"),
            ("text/function-repeated", {"verdict": "nonconforming"}, "pass"),
            ("text/function-repeated", {"verdict": "conforms", "profile": profile},
             "wrong-verdict: {out} has the verdict conforms, expected nonconforming"),
            ("text/function-repeated", {"verdict": "nonconforming", "profile": {"functions": []}}, "misread"),
            ("text/context-empty", {"verdict": "unsupported"}, "wrong-verdict"),
            ("text/context-empty", {"profile": profile}, "accepted"),
            ("text/context-empty", {"verdict": "nonconforming", "profile": profile}, "accepted"),
            ("text/context-empty", {}, "bad-output"),
            ("text/example", {"verdict": "nonconforming"}, "rejected: {out} has the verdict nonconforming"),
            ("text/example", {"verdict": "conforms"}, "bad-output"),
            *((UNSUPPORTED, document, "pass") for document in ({}, {"verdict": "unsupported"}, {"profile": profile})),
            (UNSUPPORTED, {"verdict": "nonconforming"}, "wrong-verdict"),
        ])

    def test_faults_are_placed(self):
        good = json.dumps(expectation("text/minimal"), indent=1)
        rows = [("text/minimal", good.replace(old, new, 1), said) for old, new, said in [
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
            ('"name": "f"', '"name": {"hex": "6F"}', "expected pairs"),
            ('"name": "f"', '"name": null', "name: found nothing, expected a string"),
            ('"name": "f"', '"name": {"md5": "0"}', "{out}: profile: cannot be built"),
            ('"targets": []', '"targets": null', "targets: found nothing, expected an array"),
            ('"functions"', '"symbols": [{"md5": "1"}], "functions"', "symbols[0]: found {"),
            ('"inlinees": []', '"inlinees": [{"depth": 2}]', "depth: found 2, expected a number from 1 to 1"),
        ]]
        self.assert_answers(rows)
        self.assertEqual(set(self.results(1, "--reader", OBEY, member="outcome").values()), {"bad-output"})

    def test_spellings_of_an_ordinary_file(self):
        good = json.dumps(expectation("text/minimal"), indent=1)
        self.assert_answers([("text/minimal", text, "pass") for text in (
            "\ufeff" + good, "\n" + good.replace("\n", "\r\n") + "\r\n", good.replace('"f"', '{"hex": "66"}'))])
        example = json.dumps(expectation("text/example"))
        self.assertIn('"main"', example)
        self.assert_answers([("text/example", example.replace('"main"', '{"hex": "6d61696e"}'), "pass")])

    def test_json_is_no_output_for_a_writer(self):
        self.vectors({"text/a": Vector()})
        writer = command("sh", "-c", 'cp "$0" "$2"', VECTORS / "text/minimal.json", "{in}", "{out}")
        self.assertEqual(self.results(1, "--writer", writer, "--generated", 0, member="outcome"),
                         {"profile/text/a": "bad-output"})


support.main()
