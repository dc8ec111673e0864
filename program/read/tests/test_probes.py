"""Pseudo probes and their descriptors."""
import struct

import support
import images
import reading
from dwarf import function, unit
from images import Symbol
from reading import BLOCK, DIRECT, INDIRECT, SENTINEL, descriptor, each, guid, having, node, probe

A, B, C, D, E = range(0x1000, 0x1500, 0x100)
SYMBOLS = [Symbol("f", A), Symbol("f.cold", B), Symbol("g", C)]


def sentinel(symbol):
    return probe(0, SENTINEL, value=guid(symbol))


def blocks(*numbers):
    return [probe(number) for number in numbers]


class Probes(reading.Case):
    def probes(self, nodes, descriptors=b"", **options):
        return self.show(images.elf({".pseudo_probe_desc": descriptors, ".pseudo_probe": nodes}, SYMBOLS, **options))

    def assert_placed(self, program, *expected):
        self.assertEqual(program["probe_spans"], [[at, at + 1, place] for at, place in expected])

    def test_addresses_run_on_from_the_symbol_of_each_top_level_node(self):
        inner = node("h", probe(1, delta=4), inlined=[(2, node("i", probe(1, delta=-1)))])
        program = self.probes(
            node("f", probe(1), probe(2, INDIRECT, 200), probe(3, DIRECT, -190), probe(1, BLOCK, 1, 0x305),
                 inlined=[(4, inner), (0, node("i", probe(65535, delta=9), probe(65536, delta=1)))])
            + node("f", sentinel("f.cold"), probe(5, delta=2)) + node("g", probe(2), probe(1))
            + node("h", probe(7)) + node("g", sentinel("absent"), probe(3)) + node("unnamed", probe(1)),
            descriptor("h", 1) + descriptor("i", edges=9))
        self.assert_placed(program, (A, "f:1"), (A + 10, "f:3"), (A + 11, "f:1.773"), (A + 14, "i:1 in h:2 in f:4"),
                           (A + 15, "h:1 in f:4"), (A + 23, "i:65535 in f:0"), (A + 200, "f:2"), (B + 2, "f:5"),
                           (C, "g:1"), (C, "g:2"))
        self.assertEqual(each(program, "probes"), {
            "f": ["0 inlines i", "1", "1.5", "2 calls", "3 calls", "4 inlines h", "5"], "g": ["1", "2", "3"],
            "h": ["1", "2 inlines i", "7"], "i": ["1", "65535"], "#": ["1"]})
        self.assertEqual(each(program, "probe_counts"), {"f": [1, 2, 3], "f.cold": [0, 0, 0], "g": [1, 3, 0],
                                                         "h": [1, 2, 1], "i": [0, 2, 0], "#": [1, 1, 0]})
        self.assertEqual(each(program, "checksums"), {"h": [1 << 48 | 7], "i": [36 << 32 | 7]})
        self.assertEqual((program["has_probes"], program["has_descriptors"], program["incomplete"]), (True, True, ""))

    def test_absolute_addresses_run_on_from_one_function_to_the_next(self):
        for bits, layout in (64, "<Q"), (32, "<I"):
            nodes = (node("f", sentinel("f.cold"), probe(1), probe(2, value=struct.pack(layout, D)))
                     + node("g", probe(1, delta=3)))
            self.assert_placed(self.probes(nodes, bits=bits), (B, "f:1"), (D, "f:2"), (D + 3, "g:1"))

    def test_an_object_file_has_probes_and_no_addresses(self):
        program = self.probes(node("f", probe(1)), kind=images.REL)
        self.assertEqual((each(program, "probes"), program["probe_spans"]), ({"f": ["1"]}, []))

    def test_every_section_of_the_name_is_read(self):
        program = self.show(images.elf({".pseudo_probe 1": node("f", probe(1)), ".pseudo_probe 2": node("g", probe(2))},
                                       SYMBOLS))
        self.assert_placed(program, (A, "f:1"), (C, "g:2"))
        self.assertEqual((program["has_descriptors"], program["incomplete"]), (False, "0 has no debug information"))

    def test_nodes_of_one_name_lie_in_its_definitions_if_each_has_one(self):
        nodes = (node("f", probe(1), inlined=[(2, node("g", probe(5, delta=1)))])
                 + node("f", sentinel("f.cold"), probe(3)) + node("g", probe(1)) + node("f", probe(4, delta=2)))
        for lows, moved in ((D, A), (D, D + 1, A + 2)), ((A, D), (A, A + 1, D + 2)), ((D, A, E), (A, A + 1, A + 2)):
            program = self.read(unit(*(function("f", low) for low in lows), function("g", E + 16)), symbols=SYMBOLS,
                                more={".pseudo_probe": nodes})
            expected = [*zip(moved, ("f:1", "g:5 in f:2", "f:4")), (B, "f:3"), (C, "g:1")]
            self.assert_placed(program, *sorted(expected))
        nodes = node("f", probe(1, value=struct.pack("<Q", B))) + node("f", probe(2, delta=1))
        program = self.read(unit(function("f", D), function("f", A)), symbols=SYMBOLS, more={".pseudo_probe": nodes})
        self.assert_placed(program, (B, "f:1"), (B + 1, "f:2"))

    def test_a_checksum_is_another_definitions_if_it_counts_too_little(self):
        calls = [probe(2, DIRECT), probe(3, INDIRECT)]
        cases = {  # the calls and edges of each descriptor, the probes of each node, and the answer
            "no_probes": ([(0, 0)], [], False),
            "no_descriptor": ([], [blocks(1)], False),
            "chain": ([(0, 2)], [blocks(1, 2, 3)], False),
            "more_blocks": ([(0, 2)], [blocks(1, 2, 3, 4)], True),
            "edges_left_out": ([(1, 2)], [blocks(1, 2, 3, 4)], False),
            "calls": ([(2, 0)], [calls], False),
            "more_calls": ([(1, 0)], [calls], True),
            "id_4095": ([(1, 0)], [calls + blocks(4095)], True),
            "id_4096": ([(1, 0)], [calls + blocks(4096)], False),
            "two_bodies": ([(0, 0)], [blocks(1)] * 2, True),
            "two_of_each": ([(0, 0)] * 2, [calls] * 2, False),
            "two_descriptors": ([(0, 0)] * 2, [calls], False),
            "three_bodies": ([(0, 0)] * 2, [blocks(1)] * 3, True),
        }
        program = self.probes(b"".join(node(name, *body) for name, case in cases.items() for body in case[1]),
                              b"".join(descriptor(name, *counts) for name, case in cases.items() for counts in case[0]))
        self.assertEqual(having(program, "OTHER_CHECKSUM"), {name for name, case in cases.items() if case[2]})
        self.assertEqual(each(program, "flags")["two_bodies"], "DEFINED STEM OTHER_CHECKSUM")

    def test_damaged_sections(self):
        past = "a function's probes run past the end of .pseudo_probe"
        for nodes, descriptors, fault in (
            (node("f", probe(1))[:-1], b"", past), (node("f", inlined=[(1, node("g"))])[:10], b"", past),
            (guid("f") + b"\xff" * 8 + b"\1\0", b"", past),
            (node("f", probe(1, 3)) + b"\0", b"", "a probe in .pseudo_probe is neither a block nor a call"),
            (node("f"), descriptor("f")[:-1], "a descriptor runs past the end of .pseudo_probe_desc"),
            (b"", descriptor("f\0"), "a name in .pseudo_probe_desc has a NUL byte"),
            (images.packed(2, 1, b""), b"", ".pseudo_probe cannot be read: it is shorter than it claims"),
        ):
            self.assertEqual(self.probes(nodes, descriptors), {"error": f"cannot read the binary 0: {fault}"})


if __name__ == "__main__":
    support.main()
