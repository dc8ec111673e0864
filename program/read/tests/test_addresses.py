"""What `sprof42 locate` says of programs that are written byte by byte."""
import json

import support
import cli
import dwarf
import images
from dwarf import Entry, function, sequence, unit
from reading import DIRECT, INDIRECT, guid, node, probe

A, B, C = 0x1000, 0x1010, 0x1020
INLINED = Entry("inlined", at=(A + 4, A + 8), name="g", decl_line=5, call_line=13, GNU_discriminator=4)
LINES = unit(function("f", A, INLINED), function("folded", A, at=(A + 1, A + 2)),
             rows=sequence((A, 11), (A + 4, 7, 34822), (A + 8, 12), end=B))
PROBES = {".pseudo_probe": node("f", probe(1), probe(2, INDIRECT), inlined=[(3, node("g", probe(4, DIRECT, 1, 5)))])}
DAMAGED = unit(stmt_list=b"\0")
G = str(int.from_bytes(guid("g"), "little"))


class Locate(cli.Case):
    def app(self, *units, more={}):
        return self.file("app", images.elf({**dwarf.sections(*units), **more}, [images.Symbol("f", A)]))

    def test_lines(self):
        addresses = "fff 1001 1002 1007 1010 100f".split()
        self.assertEqual(self.exits(1, "locate", "--binary", self.app(LINES), *addresses), (
            "0xfff: no location\n0x1001: f:1 (line 11)\n0x1001: folded:1 (line 11)\n0x1002: f:1 (line 11)\n"
            "0x1007: f:3.2 > g:2.3 (line 7, duplication factor 8)\n0x1010: no location\n0x100f: f:2 (line 12)\n", ""))

    def test_probes(self):
        words = "locate", "--probes", "--binary", self.app(more=PROBES), "1000", "1001", "1002"
        self.assertEqual(self.exits(1, *words), (
            f"0x1000: f:1 (block)\n0x1000: f:2 (indirect call)\n0x1001: f:3 > {G}:4.5 (direct call)\n"
            "0x1002: no probe\n", ""))

        def place(kind, *frames):
            return {"frames": [dict(zip(("function", "line", "discriminator"), f)) for f in frames], "type": kind}

        self.assertEqual(json.loads(self.exits(1, "locate", "--json", *words[1:])[0]), {"addresses": [
            {"address": "0x1000", "locations": [place("block", ("f", 1, 0)), place("indirect call", ("f", 2, 0))]},
            {"address": "0x1001", "locations": [place("direct call", ("f", 3, 0), (G, 4, 5))]},
            {"address": "0x1002", "locations": []}]})

    def test_an_address_without_a_location_may_lie_in_a_damaged_unit(self):
        bare = unit(function("bare", C, decl_line=None))
        output, errors = self.exits(3, "locate", "--binary", self.app(LINES, bare, DAMAGED), "1000", "1010", "1020")
        self.assertEqual(output, "0x1000: f:1 (line 11)\n0x1010: no location\n0x1020: no location\n")
        self.assertRegex(errors, r"^.*0x1010: .*cannot all be read.*\n.*0x1020: .*has no start line.*\n$")

    def test_why_a_program_has_no_places(self):
        descriptors = {".pseudo_probe_desc": guid("f") + bytes(8) + b"\1f"}
        for units, more, options, reason in (
            ([], {}, [], "has no debug information"), ([], {}, ["--probes"], "has no .pseudo_probe section"),
            ([], descriptors, [], "has no line table; try --probes"), ([DAMAGED], {}, ["--probes"], "cannot all be"),
        ):
            self.assertIn(reason, self.exits(3, "locate", "--binary", self.app(*units, more=more), *options, "1")[1])

    def test_the_debug_folder(self):
        (self.tmp / "store").mkdir()
        self.app(LINES, more=images.build_id("abcd1234")).rename(self.tmp / "store/app.debug")
        app = self.app(more=images.build_id("abcd1234"))
        self.exits(0, "locate", "--debug-dir", self.tmp / "store", "--binary", app, "1000")

    def test_an_address_has_up_to_31_characters(self):
        app, longest = self.app(LINES), "1000".zfill(31)
        self.assertEqual(self.exits(0, "locate", "--binary", app, longest)[0], "0x1000: f:1 (line 11)\n")
        for word in "0" + longest, "", "+1000", "1000g":
            self.assertIn(f"found '{word}', expected a hexadecimal",
                          self.exits(2, "locate", "--binary", app, word, "1000")[1])
        self.assertIn("give one --binary", self.exits(2, "locate", "--binary", app, "--binary", app, "1")[1])

    def test_standard_input_may_be_short_or_stand_among_the_addresses(self):
        app = self.app(LINES)
        for content in b"", b"\xef\xbb\xbf":
            self.assertEqual(self.exits(0, "locate", "--binary", app, stdin=content), ("", ""))
        self.assertEqual(self.exits(1, "locate", "--binary", app, "1", "-", "3", stdin=b"2")[0],
                         "0x1: no location\n0x2: no location\n0x3: no location\n")
        self.assertRegex(self.exits(2, "locate", "--binary", app, stdin=b"1 \n\n\n x y\n\0")[1],
                         r"^.*standard input:4: found 'x', expected a hexadecimal address\n$")


if __name__ == "__main__":
    support.main()
