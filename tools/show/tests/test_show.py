"""`show`."""
import cli
import support
from cli import CASES, EXAMPLE, EXAMPLE_102, MD5_OF_MAIN

NESTED = b"""\
z:1:1
 5: vtables Z:1
 !CFGChecksum: 0
f:100:1
 1: 3 a:1 b:2 c:2
 1: vtables B:3 A:2
 2: vtables C:1
 4.2: g:1
 3: h:6
 3: g:5
  1: 5
  1: vtables Q:1
  2: k:0
   7: m:0
  2: vtables R:4
  !CFGChecksum: 7
 3: vtables D:1
 !CFGChecksum: 9
"""
CONTEXTS = b"[main:3.1 @ foo]:70:7\n 1: 70\n[main]:20:1\n 3.1: 20 foo:7\n[bar:2 @ foo]:10:1\n 1: 10\n 2: in:0\n"


class Show(cli.Case):
    def test_it_prints_what_llvm_prints(self):
        profdata = support.llvm_profdata("22")
        texts = [EXAMPLE, NESTED, CONTEXTS, b"f:1:0\n 1: 1\n 1: vtables \n 2: 0\n",
                 (CASES / "text/create_llvm_prof.prof").read_bytes(),
                 (CASES / "text/duplicate-function.prof").read_bytes()]
        hashed = [self.convert(text, "ext103", "--md5") for text in (EXAMPLE, NESTED, CONTEXTS)]
        for content in texts + hashed + [(CASES / "binary/gcov-407.afdo").read_bytes()]:
            path = self.file("profile", content)
            theirs = self.ok(profdata, "show", "--sample", path).decode(errors="backslashreplace")
            self.assertEqual(self.exits(0, "show", path)[0], theirs)

    def test_top(self):
        self.assertEqual(self.exits(0, "show", "-", "--top", 2, stdin=CONTEXTS)[0],
                         "total   share   head  function\n"
                         "   70   70.0%      7  main:3.1 @ foo\n"
                         "   20   20.0%      1  main\n")
        self.assertEqual(len(self.json("show", "-", "--top", 2, stdin=CONTEXTS)["functions"]), 2)

    def test_the_table_is_as_wide_as_its_largest_figure(self):
        for source, table in ((b"f:1234567:1\n", "  total   share     head  function\n1234567  100.0%        1  f\n"),
                              (b"f:0:123456\n", " total   share    head  function\n     0    0.0%  123456  f\n")):
            self.assertEqual(self.exits(0, "show", "-", "--top", 1, stdin=source)[0], table)

    def test_every_frame_of_a_context_must_match(self):
        source = b"[a:1 @ b:2.3 @ c]:9:0\n 1: 9\n"
        for wanted, status in (("a:1 @ b:2.3 @ c", 0), ("a:1 @ b:1.3 @ c", 1), ("a:1 @ b:2.4 @ c", 1), ("a:1 @ b", 1),
                               ("a:1 @ a:2.3 @ c", 1), ("a:1 @ b:2.3 @ b", 1), ("a:1 > b:2.3 @ c", 1),
                               ("[a:1 @ b:2.3 @ c)", 1), ("(a:1 @ b:2.3 @ c]", 1)):
            self.exits(status, "show", "-", "--function", wanted, stdin=source)

    def test_json_has_vtables_and_attributes_where_there_are_some(self):
        source = b"f:9:0\n 1: 4\n 1: vtables A:1 B:2\n 2: vtables C:3\n !Attributes: 1\ng:1:0\n"
        f, g = self.json("show", "-", stdin=source)["functions"]
        self.assertEqual((f["attributes"], f["vtables"]), (1, [
            {"line": 1, "discriminator": 0, "targets": [{"name": "A", "count": "1"}, {"name": "B", "count": "2"}]},
            {"line": 2, "discriminator": 0, "targets": [{"name": "C", "count": "3"}]}]))
        self.assertEqual(list(g), ["name", "total", "head", "records", "inlinees"])

    def test_json_has_a_timestamp_only_at_the_top(self):
        (f,) = self.json("show", support.ROOT / "conformance/vectors/gcov3/everything.bin")["functions"]
        self.assertEqual([(body["file"], body.get("timestamp")) for body in (f, *f["inlinees"])],
                         [("a.c", "7"), ("b.h", None)])

    def test_function(self):
        for content in (CONTEXTS, self.convert(CONTEXTS, "ext103", "--md5")):
            for wanted, totals in (("foo", ["70", "10"]), ("main", ["20"]), (MD5_OF_MAIN, ["20"]),
                                   ("main:3.1 @ foo", ["70"]), ("[bar:2 @ foo]", ["10"]), ("[main]", ["20"])):
                functions = self.json("show", "-", "--function", wanted, stdin=content)["functions"]
                self.assertEqual([function["total"] for function in functions], totals, wanted)
            for wanted in ("fo", "", "main:3 @ foo", "main:3.1 @ ", "[", "[]"):
                self.assertIn("no top-level", self.exits(1, "show", "-", "--function", wanted, stdin=content)[1])

    def test_json(self):
        def record(line, discriminator, count, **targets):
            return {"line": line, "discriminator": discriminator, "count": count,
                    "targets": [{"name": name, "count": value} for name, value in targets.items()]}

        self.assertEqual(self.json("show", "-", "--function", "main", stdin=EXAMPLE_102)["functions"], [{
            "name": "main", "total": "100", "head": "1",
            "records": [record(1, 0, "10"), record(2, 1, "20", bar="15", baz="5")],
            "inlinees": [{"line": 3, "discriminator": 0, "name": "foo", "total": "70",
                          "records": [record(1, 0, "70")], "inlinees": []}]}])

    def test_json_nests(self):
        def shape(body):
            return body["name"], body.get("checksum"), [shape(inlinee) for inlinee in body["inlinees"]]

        self.assertEqual([shape(function) for function in self.json("show", "-", stdin=NESTED)["functions"]], [
            ("f", "9", [("g", "7", [("k", None, [("m", None, [])])]), ("h", None, []), ("g", None, [])]),
            ("z", None, [])])
        self.assertEqual(self.json("show", "-", stdin=CONTEXTS)["functions"][0]["context"], "main:3.1 @ foo")
        self.assertEqual(self.json("show", CASES / "binary/ext-no-functions.afdo")["functions"], [])

    def test_whatever_can_be_decoded_is_shown_with_a_warning(self):
        for command in ("show", "info"):
            output, errors = self.exits(0, command, CASES / "text/duplicate-function.prof")
            self.assertTrue(output)
            self.assertIn("does not conform", errors)
            self.assertIn("TEXT-TAB", self.exits(1, command, CASES / "text/tabs.prof")[1])


if __name__ == "__main__":
    support.main()
