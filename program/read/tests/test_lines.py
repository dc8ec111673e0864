"""Line tables, and the copy of a function that each of their rows belongs to."""
import collections
import itertools
import random
import re
import struct

import support
import cli
import images
import reading
from dwarf import COPY, END, GCC, Entry, extended, function, line_table, sequence, sleb, uleb, unit
from reading import each, having, places

A = images.LOW


def joined(by_address):
    """The runs of addresses with one place."""
    spans = []
    for address, place in sorted(by_address.items()):
        if spans and spans[-1][1:] == [address, place]:
            spans[-1][1] += 1
        else:
            spans.append([address, address + 1, place])
    return spans


def spelled(line, discriminator):
    return f"{line % 65536}.{discriminator}" if discriminator else f"{line % 65536}"


def random_program(rng, low, opcode_base):
    standard = [COPY, b"\2" + uleb(rng.randrange(9)), b"\3" + sleb(rng.randrange(-200, 200)), b"\4\1", b"\5\x81\1",
                b"\6", b"\7", b"\x08", b"\x09\3\0", b"\x0a", b"\x0b", b"\x0c\2",
                b"\x0d\x81\1\2", b"\x0e", b"\x0f\1\2\3"]
    others = [extended(4, uleb(rng.randrange(1, 300))), extended(0x80, b"\1\2"), bytes([opcode_base]), b"\xff",
              *(bytes([rng.randrange(opcode_base, 256)]) for _ in range(6))]
    steps = 2 * (standard[:opcode_base - 1] + others)
    rng.shuffle(steps)
    return extended(2, struct.pack("<Q", low)) + b"\3" + sleb(9000) + COPY + b"".join(steps) + b"\2\1" + END


class Tables(reading.Case):
    def test_every_opcode_of_every_version_as_llvm_dwarfdump(self):
        rng, units, size = random.Random(1), [], 0x4000
        for n, (version, wide, opcode_base) in enumerate(itertools.product((2, 3, 4, 5), (False, True), (10, 13, 16))):
            low = A + n * size
            program = random_program(rng, low, opcode_base) + random_program(rng, low + size // 2, opcode_base)
            table = line_table(program, version, wide=wide, step=(1, 4)[n // 2 % 2], opcode_base=opcode_base,
                               line_base=(-5, 0, 127, -128, -1)[n % 5], line_range=(14, 7, 9, 242)[n % 4])
            units.append(unit(function("f", low, at=(low, low + size)), stmt_list=table, producer=GCC))
        found = self.read(*units)["line_spans"]
        listing = self.ok(cli.tool("llvm-dwarfdump-22"), "--debug-line", self.tmp / "0").decode()
        rows = re.findall(r"^(0x\w{16}) +(\d+) +\d+ +\d+ +\d+ +(\d+) (.*)", listing, re.M)
        expected = []
        for (low, line, discriminator, flags), (high, *_) in zip(rows, rows[1:]):
            span = [int(low, 16), int(high, 16), "f:" + spelled(int(line) - 10, int(discriminator))]
            if "end_sequence" not in flags and low != high:
                if expected and expected[-1][1:] == span[::2]:
                    span[0] = expected.pop()[0]
                expected.append(span)
        self.assertGreater(len(expected), 400)
        self.assertEqual(found, expected)

    def test_the_files_of_dwarf_5_have_fields_in_any_form(self):
        forms = {0x0b: b"1", 0x05: b"12", 0x06: b"1234", 0x07: b"12345678", 0x1e: b"0123456789abcdef", 0x0f: b"\x81\1",
                 0x09: b"\3abc", 0x08: b"other\0"}
        described = b"".join(b"\2" + bytes([form]) for form in forms)
        values = b"".join(forms.values())
        folders = b"\2\1\x08\2\x0b\2a\0\1b\0\2"

        def files(form, *paths):
            return folders + b"\x11" + described + bytes([1, form]) + described + uleb(len(paths)) + b"".join(
                values + path + values for path in paths)

        def offsets(layout, *numbers):
            return [struct.pack(layout, number) for number in numbers]

        cases = [*((b"\0\0\2\2" + bytes([form]) + b"\1\x08\1" + value + b"x.c\0", False, ["x.c", "", ""])
                   for form, value in forms.items()),
                 (files(0x08, b"x.c\0", b"y.c\0"), False, ["x.c", "y.c", ""]),
                 (files(0x1f, *offsets("<I", 4, 0, 9)), False, ["m.c", "l.c", ""]),
                 (files(0x0e, *offsets("<Q", 4, 8, 0)), True, ["t.c", "", "s.c"]),
                 (files(0x08, b"x.c\0", b"y.c\0")[:-1], False, ["x.c", "", ""]),
                 (folders + b"\1\1\x08\1x.c\0y.c\0", False, ["x.c", "", ""]),
                 (folders + b"\2\1\x08\2\x7f\1x.c\0\0", False, ["", "", ""]),
                 (b"\0" + uleb(2**62) + b"\1\1\x08\1x.c\0", False, ["x.c", "", ""]),
                 (b"\1\1\x08" + uleb(2**62), False, ["", "", ""])]
        program = self.read(
            *(unit(*(function(f"f{n}_{file}", A, decl_file=file) for file in range(3)),
                   stmt_list=line_table(sequence((A, 11), end=A + 16), 5, names=names, wide=wide))
              for n, (names, wide, _) in enumerate(cases)),
            more={".debug_line_str": b"l.c\0m.c\0", ".debug_str": b"s.c\0t.c\0u.c"})
        found = each(program, "definitions")
        self.assertEqual([[found[f"f{n}_{file}"][0][1] for file in range(3)] for n in range(len(cases))],
                         [names for *_, names in cases])

    def test_damaged_tables(self):
        rows = sequence((A, 11), end=A + 16)
        header, middle = "the header of a line table is damaged", "a line table ends in the middle of a sequence"
        for table, reason in (
            *((line_table(rows, version), "a line table has a version other than 2 to 5") for version in (1, 6)),
            (line_table(rows)[:-1], header), (line_table(rows, line_range=0), header),
            (line_table(rows, opcode_base=17, names=b""), header), (line_table(rows + COPY), middle),
            (line_table(rows + b"\2"), middle), (line_table(rows + b"\0\2\1"), middle),
            (line_table(extended(2, bytes(9)) + rows), middle), (line_table(extended(4, b"\x80") + rows), middle),
        ):
            program = self.read(unit(function("f", A), stmt_list=table))
            self.damaged(program, reason)
            self.assertEqual(having(program, "LINES"), set())
        self.assertEqual(places(self.read(unit(function("f", A), rows=b"\0\0" + rows))), ["f:1"])

    def test_folded_functions_have_the_first_sequence_from_their_start_line(self):
        rows = b"".join(sequence((A, line), (A + 8, line + 1), end=A + 16) for line in (31, 11, 20))
        program = self.read(unit(*(function(f"f{line}", A, decl_line=line) for line in (10, 20, 21, 40)),
                                 rows=sequence((A + 16, 50), end=A + 32) + rows))
        self.assertEqual(each(program, "lines"),
                         {"f10": ["1", "2"], "f20": ["0", "1"], "f21": ["10", "11"], "f40": ["65527", "65528"]})

    def test_only_so_many_functions_may_claim_the_same_rows(self):
        """Each visits its range and 4094 rows, and 512 * 4095 is 2^20 + 256 * 4094."""
        rows = extended(2, struct.pack("<Q", A)) + COPY + b"\2\1" + COPY * 4093 + b"\2\1" + END
        claims = [function("f", A, at=(A, A + 2)) for _ in range(513)]
        self.assertEqual(self.read(unit(*claims[1:], rows=rows))["incomplete"], "")
        self.damaged(self.read(unit(*claims, rows=rows)), "hundreds of functions claim the same code")


class Model:
    """Random functions, and for each address what docs/producers.md says of it."""
    DECODED = {0: (0, 1), 2: (1, 1), 4: (2, 1), 17: (0, 4)}  # the base and the factor, from SPEC.md section 12.1

    def __init__(self, seed):
        self.rng, self.numbers = random.Random(seed), itertools.count()
        self.row_at, self.owner, self.calls = {}, {}, []
        self.lines = collections.defaultdict(set)

    def rows(self, low, high):
        ends, sequences = sorted(self.rng.sample(range(low, high), (high - low) // 8)), []
        for start, end in zip(ends, ends[1:]):
            if self.rng.random() < 0.8:
                addresses = sorted([start, *self.rng.choices(range(start, end + 1), k=3)])
                rows = [(at, self.rng.choice((0, 20, 20, 20, 21)), self.rng.choice((0, 0, *self.DECODED)))
                        for at in addresses]
                self.row_at.update({at: row[1:] for row in rows for at in range(row[0], end)})
                sequences.append(sequence(*rows, end=end))
        self.rng.shuffle(sequences)
        return b"".join(sequences)

    def copy(self, addresses, caller=None):
        """The entry of a copy with some of the addresses."""
        rng = self.rng
        cuts = sorted(rng.choices(range(len(addresses) + 1), k=4))
        own = addresses[cuts[0]:cuts[1]] + addresses[cuts[2]:cuts[3]] or addresses
        me = {"name": f"f{next(self.numbers)}", "start": rng.randrange(15, 23), "outer": ""}
        me["top"], call = caller["top"] if caller else me, {}
        if caller:
            call = {"call_line": rng.randrange(18, 25), "GNU_discriminator": rng.choice((0, 2, 4))}
            location = spelled(call["call_line"] - caller["start"], self.DECODED[call["GNU_discriminator"]][0])
            me["outer"] = f" in {caller['name']}:{location}{caller['outer']}"
            self.lines[caller["name"]].add(f"{location} inlines {me['name']}")
        self.owner.update(dict.fromkeys(own, me))
        children = [self.copy(half, me) for half in (own[:len(own) // 2], own[len(own) // 2:]) if len(half) > 2]
        if not caller:
            calls = rng.sample(range(own[0] - 2, own[-1] + 3), (own[-1] - own[0]) // 2)
            self.calls += [at for at in calls if at in own]
            children += [Entry("call", call_pc=at) for at in calls]
        ranges = [(low, high) for low, high, _ in joined(dict.fromkeys(own))]
        rng.shuffle(ranges)
        return Entry("inlined" if caller else "function", *children, name=me["name"], decl_line=me["start"],
                     ranges=ranges, **call)

    def expected(self):
        found, inner = {}, collections.defaultdict(set)
        for at in self.owner.keys() & self.row_at.keys():
            copy, (line, number) = self.owner[at], self.row_at[at]
            base, factor = self.DECODED[number]
            location = spelled(line - copy["start"], base)
            found[at] = f"{copy['name']}:{location}{copy['outer']}" + f" x{factor}" * (factor > 1)
            if line:
                self.lines[copy["name"]] |= {location, location + " calls" * (at in self.calls)}
            if copy["outer"]:
                inner[copy["top"]["name"]].add(spelled(line - copy["top"]["start"], base))
        return joined(found), self.lines, inner


class Rows(reading.Case):
    def test_each_row_and_call_belongs_to_the_innermost_copy(self):
        for seed in range(4):
            model = Model(seed)
            entries = [model.copy(list(range(low, low + 60))) for low in range(A, A + 900, 60)]
            program = self.read(unit(*entries, rows=model.rows(A + 20, A + 860)))
            spans, lines, inner = model.expected()
            self.assertEqual(program["line_spans"], spans)
            for member, expected in ("lines", lines), ("inner_lines", inner):
                self.assertEqual({name: sorted(sites) for name, sites in each(program, member).items()},
                                 {name: sorted(sites) for name, sites in expected.items()})

    def test_flow_sensitive_discriminators_are_written_whole_and_looked_up_by_their_base(self):
        symbols = [images.Symbol("__llvm_fs_discriminator__", 0, info=images.OBJECT), images.Symbol("f", A)]
        program = self.read(unit(function("f", A), rows=sequence((A, 11, 0x80000102), end=A + 16)), symbols=symbols)
        self.assertEqual((places(program), each(program, "lines"), program["compiler"]),
                         ([f"f:1.{0x80000102}"], {"f": ["1.2"]}, "llvm-22 fs"))


if __name__ == "__main__":
    support.main()
