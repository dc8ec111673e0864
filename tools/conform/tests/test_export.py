"""The files that `conform --export lit` writes. test_lit.py gives them to the real lit."""
import hashlib
import json

import support
from fixtures import CONTEXT, MINIMAL, RAW_MINIMAL
from scripted import ScriptedCase, Vector, put

TO_TEXT = "llvm-profdata merge --sample --text -o - %S/Inputs/"
FILECHECK = " | \\\n# RUN:   FileCheck %s --match-full-lines --strict-whitespace --implicit-check-not={{.}}\n# END.\n\n"
CHECKS = FILECHECK + "#      CHECK:f:1:1\n# CHECK-NEXT: 1: 1\n"


def failure(release, mode="reader"):
    return {"mode": mode, "outcome": "crash", "erratum": "bug", "releases": [release]}


NOTES = {"schema": 1, "errata": {"bug": {"releases": "21-23", "text": "It dies."}},
         "runs": {f"{release} reader": {"formats": formats} for release, formats in
                  {21: ["raw102"], 22: ["ext103", "text"], 23: ["raw104"], 25: ["text"]}.items()},
         "failures": {"text/bug": [failure("21"), failure("22", "writer"), failure("23")],
                      "text/varies": [failure("22")]},
         "unpredictable": {"text/varies": "why"}}


class Export(ScriptedCase):
    def setUp(self):
        super().setUp()
        self.notes = put(self.install() / "matrix.notes.json", json.dumps(NOTES))
        self.folder = self.tmp / "tests"

    def export(self, vectors, *options, status=0):
        self.vectors(vectors)
        return self.runner(status, "conform", "--export", "lit", self.folder, *options)

    def body(self, name):
        """A test without its purpose."""
        return (self.folder / f"{name}.test").read_text().split("\n\n", 1)[1]

    def runs(self, name):
        return self.body(name).split("# RUN: ", 1)[1]

    def test_each_class_has_its_demand(self):
        read, refuse = TO_TEXT + "{0}.proftext", "not " + TO_TEXT + "{0}.proftext"
        either = refuse + " || \\\n# RUN:   " + read
        classes = {"valid": ("accept it with its content", read, CHECKS),
                   "suspicious": ("accept it with its content", read, CHECKS),
                   "invalid": ("reject it, or accept it with its content", either, CHECKS),
                   "malformed": ("reject it", refuse, "\n"), "unsupported": ("not crash on it", either, "\n")}
        self.assertEqual(self.export({f"text/{kind}": Vector(kind, kind, "TEXT-TAB") for kind in classes}),
                         f"wrote 5 tests of suite 1 to {self.folder}\n")
        for kind, (demand, run, checks) in classes.items():
            self.assertRegex((self.folder / f"text/{kind}.test").read_text(),
                             f"^## text/{kind}, from suite 1 of sprof42.\n"
                             f"## The file is {kind}, so a reader must {demand}.\n"
                             f"## It {'lies on the good side of' if kind == 'valid' else 'breaks'} TEXT-TAB: .+\n\n")
            self.assertEqual(self.body(f"text/{kind}"),
                             "# REQUIRES: sample-profile-text\n# RUN: " + run.format(kind) + checks)
            self.assertEqual((self.folder / f"text/Inputs/{kind}.proftext").read_text(), kind)

    def test_the_notes_on_release_22_and_its_successors_give_the_conditions(self):
        names = "text/bug", "text/varies", "unknown/a"
        self.export(dict.fromkeys(names, Vector()))
        self.assertEqual({name: self.body(name).split("# RUN")[0] for name in names}, {
            "text/bug": "# REQUIRES: sample-profile-text\n## Erratum bug: It dies.\n# XFAIL: llvm-profdata-23\n",
            "text/varies": "# REQUIRES: sample-profile-text\n" + "".join(
                f"## The result of release {release} varies from run to run.\n# UNSUPPORTED: llvm-profdata-{release}\n"
                for release in (22, 23)),
            "unknown/a": ""})
        source = support.ROOT / "tools/conform"
        self.assertEqual((self.folder / "lit.cfg.py").read_text(), (source / "lit_standalone.py").read_text())
        self.assertEqual((self.folder / "lit.local.cfg").read_text(), (source / "lit_local.py").read_text() + (
            '\n\nconfigure(config, lit_config, {\n    22: ["text", "ext103", ],\n    23: ["raw104", ],\n})\n'))

    def test_the_content_is_checked_in_the_way_that_suits_it(self):
        name = "f" * (4096 - len(MINIMAL) + 1)
        full, large = (MINIMAL.replace(b"f", it.encode()) for it in (name, name + "f"))
        newline = RAW_MINIMAL.replace(b"f\0", b"\n\0")
        self.export({"raw102/full": Vector(meaning=full), "raw102/large": Vector(meaning=large),
                     "raw102/empty": Vector(meaning=RAW_MINIMAL[:10] + b"\0"), "raw102/odd": Vector(meaning=newline),
                     "raw102/marks": Vector(meaning=b"a{{:3:0\n 1: 1 b[[:1\n 2: 2 c{[:1\n"),
                     "raw102/hashed": Vector(features="hashed")})
        md5 = int.from_bytes(hashlib.md5(b"f").digest()[:8], "little")
        for test, rest in {
                "full": CHECKS.replace(":f:", f":{name}:"), "hashed": CHECKS.replace(":f:", f":{md5}:"),
                "large": " | \\\n# RUN:   diff %S/Inputs/large.expected.proftext -\n", "empty": " | count 0\n",
                "marks": FILECHECK + "#      CHECK{LITERAL}:a{{:3:0\n# CHECK-NEXT{LITERAL}: 1: 1 b[[:1\n"
                                     "# CHECK-NEXT: 2: 2 c{[:1\n"}.items():
            self.assertEqual(self.runs(f"raw102/{test}"), f"{TO_TEXT}{test}.bin{rest}")
        self.assertEqual(self.runs("raw102/odd"), "llvm-profdata show --sample %S/Inputs/odd.expected.bin > %t\n"
                         "# RUN: llvm-profdata show --sample %S/Inputs/odd.bin | diff %t -\n"
                         f"# RUN: not {TO_TEXT}odd.bin\n")
        self.assertEqual((self.folder / "raw102/Inputs/large.expected.proftext").read_bytes(), large)
        self.ok(support.SPROF42, "diff", self.folder / "raw102/Inputs/odd.expected.bin", put(self.tmp / "odd", newline))

    def test_only_what_is_selected_and_claimed_is_written(self):
        self.folder.mkdir()
        self.assertEqual(self.export({"text/minimal": Vector(), "text/a": Vector(), "raw102/a": Vector(),
                                      "text/b": Vector(meaning=CONTEXT, features="contexts")},
                                     "--only", "*/?", "--formats", "text", "--features", "none"),
                         f"wrote 1 test of suite 1 to {self.folder}\n")
        self.assertEqual(list(self.folder.rglob("*.test")), [self.folder / "text/a.test"])

    def test_an_id_must_be_a_plain_folder_and_name(self):
        whole = "text/a\ttext\tvalid\t-\t-\tmeaning-0.prof\tmeaning-0.prof\t-\t1\tspec\n"
        self.vectors({"text/b": Vector()})
        start = "".join((self.suite / "manifest.tsv").read_text().splitlines(keepends=True)[:2])
        for number, name in enumerate(["/a", "./a", "a", "a_b", "a/", "A/a", "a/A", "a/b/c", "a/b$"]):
            put(self.suite / "manifest.tsv", start + whole.replace("text/a", name))
            self.assertIn(f"found the id {name}, ",
                          self.runner(2, "conform", "--export", "lit", self.tmp / str(number)))

    def test_what_stops_an_export(self):
        self.assertIn("--features leaves out every", self.export({"text/a": Vector(features="fs")},
                                                                 "--features", "none", status=2))
        self.assertIn("'x' matches nothing", self.export({"text/a": Vector()}, "--only", "x", status=2))
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertIn("meaning-0.prof: ", self.export({"text/a": Vector(meaning=b"junk", features="hashed")}, status=2))
        for name in "abcdefgh":  # the order of a folder's entries depends on their names
            self.folder = put(self.tmp / name / name, "").parent
            self.assertEqual(self.export({"text/a": Vector()}, status=2),
                             f"sprof42: {self.folder} has files in it; expected a new or empty folder\n")
        self.folder = self.tmp / "no/where"
        self.assertIn("cannot create the folder", self.export({}, status=2))
        self.notes.write_text('{"schema": 1}')
        self.assertEqual(self.export({}, status=2), "sprof42: the installed notes have no run of release 22\n")
        self.notes.unlink()
        self.assertRegex(self.export({}, status=2), "^sprof42: cannot read .*matrix.notes.json: No such .*\n$")


support.main()
