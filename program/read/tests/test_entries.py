"""Functions, their names, their start lines and their calls, from the entries of .debug_info."""
import struct

import support
import dwarf
import images
import reading
from dwarf import CLANG, CPLUSPLUS, GCC, Entry, Raw, function, sequence, unit
from images import Symbol
from reading import descriptor, each, having, places

A, B, C, D, E, F, G, H = range(0x1000, 0x1080, 16)
BODY = "LINES START"


def inlined(name, low, *children, **attributes):
    """It has 4 bytes, starts on line 5 and is called on line 12."""
    return Entry("inlined", *children, **{"at": (low, low + 4), "name": name, "decl_line": 5, "call_line": 12,
                                          **attributes})


def functions(*names):
    return [function(name, A + 16 * n) for n, name in enumerate(names)]


class Names(reading.Case):
    def test_each_shorter_form_of_a_name_has_an_entry(self):
        names = "_ZL1fi.__uniq.7.cold", "_Z1gi", "_Z1gi.isra.0", "_Z1hi", "_Z1hl", "h", ".L", "k.cold"
        program = self.read(symbols=[Symbol(name, A) for name in names])
        self.assertEqual({name: (f["flags"], f["stem"], f["through_uniq"], f["example"])
                          for name, f in program["functions"].items()}, {
            "_ZL1fi.__uniq.7.cold": ("DEFINED SYMBOL", "_ZL1fi", "_ZL1fi.__uniq.7", ""),
            "_ZL1fi.__uniq.7": ("WITH_UNIQ SYMBOL", "_ZL1fi", "_ZL1fi.__uniq.7", ""),
            "_ZL1fi": ("WITHOUT_UNIQ SYMBOL", "_ZL1fi", "_ZL1fi", "_ZL1fi.__uniq.7"),
            "f": ("IDENTIFIER", "f", "f", "_ZL1fi.__uniq.7"),
            "_Z1gi": ("DEFINED STEM SYMBOL", "_Z1gi", "_Z1gi", ""),
            "_Z1gi.isra.0": ("DEFINED SYMBOL", "_Z1gi", "_Z1gi", ""),
            "g": ("IDENTIFIER", "g", "g", "_Z1gi"),
            "_Z1hi": ("DEFINED STEM SYMBOL", "_Z1hi", "_Z1hi", ""),
            "_Z1hl": ("DEFINED STEM SYMBOL", "_Z1hl", "_Z1hl", ""),
            "h": ("DEFINED IDENTIFIER STEM AMBIGUOUS SYMBOL", "h", "h", "_Z1hi"),
            ".L": ("DEFINED SYMBOL", ".L", ".L", ""),
            "k.cold": ("DEFINED SYMBOL", "k", "k", ""),
            "k": ("STEM SYMBOL", "k", "k", "")})
        program = self.read(symbols=[Symbol(name, A) for name in ("h", "_Z1hi", "_Z1hl")])
        self.assertEqual(each(program, "flags")["h"], "DEFINED IDENTIFIER STEM AMBIGUOUS SYMBOL")

    def test_a_symbol_names_a_function_only_if_it_says_more_than_the_entry(self):
        program = self.read(
            unit(function("a<int>", A), function("b", B), function(None, C), function("d", D, linkage_name="_Z1di"),
                 function("e", E, MIPS_linkage_name="_Z1ei.llvm.1"), function("f", F), function(None, G + 8),
                 function("h", H + 8)),
            symbols=[Symbol("_ZL1ai.isra.0", A), Symbol("other", B), Symbol("c.cold", C), Symbol("_Z1xi", D),
                     Symbol("_Z1yi", G)])
        self.assertEqual(places(program), ["_ZL1ai:1", "b:1", "c:1", "_Z1di:1", "_Z1ei:1", "f:1", "h:1"])
        self.assertEqual(each(program, "alias_of"), {"_ZL1ai": "_ZL1ai", "other": "b", "c": "c", "_Z1xi": "_Z1di"})
        self.assertEqual(each(program, "example")["a<int>"], "_ZL1ai")
        self.assertEqual(each(program, "short_name"),
                         {"_ZL1ai": "a<int>", "b": "b", "_Z1di": "d", "_Z1ei": "e", "f": "f", "h": "h"})

    def test_symbols_are_aliases_of_the_first_function_at_their_address(self):
        program = self.read(
            unit(function("A", A, linkage_name="_ZN1AC2Ev"), function("b", B), function("folded", B),
                 function("other", C, linkage_name="_ZN1AC2Ev")),
            symbols=[Symbol("_ZN1AC1Ev", A), Symbol("_ZN1AC2Ev", A), Symbol("b", B), Symbol("folded", B)])
        self.assertEqual(each(program, "alias_of"),
                         {"_ZN1AC1Ev": "_ZN1AC2Ev", "_ZN1AC2Ev": "_ZN1AC2Ev", "b": "b", "folded": "b"})
        self.assertEqual(having(program, "ALIASED"), {"_ZN1AC2Ev"})
        self.assertEqual(each(program, "flags")["_ZN1AC2Ev"], f"DEFINED STEM SYMBOL ALIASED {BODY}")
        self.assertEqual(each(program, "short_name")["_ZN1AC2Ev"], "A")

    def test_the_base_variant_has_the_code_if_it_is_among_the_first_16_symbols_there(self):
        def variants(name, low, fillers, last="C2"):
            names = f"_ZN1{name}C1Ev", *(f"_ZN3{name}{n:02}C2Ev" for n in range(fillers)), f"_ZN1{name}{last}Ev"
            return [Symbol(one, low) for one in names]

        symbols = [*variants("A", A, 15), *variants("B", B, 14), *variants("C", C, 0, "C3"),
                   Symbol("_ZN1DC1Ev", D), Symbol("_ZN1DC2Ev", E)]
        program = self.read(unit(*functions(*"ABCD")), symbols=symbols)
        self.assertEqual(places(program), ["_ZN1AC1Ev:1", "_ZN1BC2Ev:1", "_ZN1CC1Ev:1", "_ZN1DC1Ev:1"])
        program = self.read(unit(at=(A, B)), symbols=variants("A", A, 0))  # as with line tables alone
        self.assertEqual((places(program), each(program, "alias_of")), (["_ZN1AC2Ev:?"], {"_ZN1AC1Ev": "_ZN1AC2Ev"}))
        self.assertEqual(each(program, "flags")["_ZN1AC2Ev"], "DEFINED STEM SYMBOL ALIASED LINES")

    def test_cplusplus_functions_without_a_linkage_name_are_marked(self):
        units = [unit(function(f"f{n}", A + 16 * n), language=language)
                 for n, language in enumerate((0x04, 0x19, 0x1a, 0x21, dwarf.C))]
        self.assertEqual(having(self.read(*units), "UNMANGLED"), {"f0", "f1", "f2", "f3"})
        program = self.read(unit(function("f", A, inlined("g<int>", A), linkage_name="F"),
                                 function("h", B, inlined("i", B, linkage_name="I"), linkage_name="H"),
                                 language=CPLUSPLUS), symbols=[Symbol("g", C)])
        self.assertEqual(each(program, "flags"), {
            "F": f"DEFINED STEM {BODY} UNMANGLED_CALLEE", "g<int>": f"DEFINED STEM UNMANGLED {BODY}",
            "g": "DEFINED STEM UNMANGLED SYMBOL", "H": f"DEFINED STEM {BODY}", "I": f"DEFINED STEM {BODY}"})

    def test_up_to_16_links_lead_to_the_language_of_the_declaration(self):
        for links, marked in (16, {"f"}), (17, set()):
            chain = [Entry("function")]
            for n in range(links - 1):
                chain.append(Entry("function", **{"specification" if n % 2 else "abstract_origin": chain[-1]}))
            program = self.read(unit(chain[0], language=CPLUSPLUS),
                                unit(*chain[1:], function("f", A, specification=chain[-1])))
            self.assertEqual(having(program, "UNMANGLED"), marked)

    def test_a_static_c_function_has_the_unique_name_of_its_descriptor(self):
        descriptors = b"".join(map(descriptor, ("_ZL1av.__uniq.7", "_ZL1bv", "_ZL1dv.__uniq.7", "d",
                                                "_ZL1ev.__uniq.7", "_ZL1gv.__uniq.7")))
        program = self.read(unit(*functions(*"abcd"), function(None, E, linkage_name="e"), function("f", F)),
                            unit(function("g", G), language=CPLUSPLUS),
                            symbols=[Symbol("_ZL1cv.__uniq.7", H)], more={".pseudo_probe_desc": descriptors})
        self.assertEqual(places(program), ["_ZL1av.__uniq.7:1", "b:1", "c:1", "d:1", "e:1", "f:1", "g:1"])

    def test_a_function_that_exists_only_inlined_is_defined(self):
        origins = [Entry("function", name=f"f{inline}", inline=inline, decl_line=5) for inline in (None, 1, 3)]
        self.assertEqual(having(self.read(unit(*origins)), "DEFINED"), {"f1", "f3"})
        program = self.read(unit(*origins, function("g", A, *(inlined(None, A, abstract_origin=o) for o in origins))))
        self.assertEqual(having(program, "NOT_DECLARED_INLINE"), {"f1"})
        self.assertEqual(each(program, "flags")["f1"], f"DEFINED STEM {BODY} NOT_DECLARED_INLINE")


class Starts(reading.Case):
    def test_each_definition_is_listed_once_with_its_file_and_unit(self):
        elsewhere = Entry("function", decl_line=7, decl_file=1)
        copies = [inlined("g", A, decl_line=line, decl_file=file)
                  for line, file in ((5, 4), (5, 1), (5, 1), (5, 2), (6, 2), (5, 3), (5, 0), (5, None), (5, None))]
        program = self.read(
            unit(version=5, type=dwarf.TYPE), unit(stmt_list=None), unit(elsewhere, name=None),
            unit(function("f", A, *copies, inlined("g", A, decl_line=None, abstract_origin=elsewhere), decl_file=1)),
            unit(function("g", B, decl_line=5, decl_file=2), name="b.h"))
        self.assertEqual(each(program, "definitions"), {"f": [[10, "a.c", 2, True]], "g": [
            [5, "", 2, False], [5, "a.c", 2, True], [5, "b.h", 2, False], [6, "b.h", 2, False], [5, "c.h", 2, False],
            [5, "", 0, False], [7, "a.c", 1, False], [5, "b.h", 3, True]]})

    def test_a_definition_is_compared_with_the_last_64(self):
        lines = [*range(1, 65), 1, 65, 2, 65, 1]
        program = self.read(unit(function("f", A, *(inlined("g", A, decl_line=line) for line in lines))))
        self.assertEqual([start for start, *_ in each(program, "definitions")["g"]], [*range(1, 66), 1])

    def test_without_a_start_line_gcc_begins_on_the_first_row(self):
        rows = sequence((A, 20), (A, 21), (A + 4, 23), (B - 1, 30), (C, 40), (D - 1, 41), end=E)
        program = self.read(unit(
            function("f", A, inlined("g", A + 8, decl_line=None, call_line=24), decl_line=None),
            *(function(name, low, decl_line=None) for name, low in (("within", B), ("last", D), ("after", E))),
            function("declared", C, decl_line=38), rows=rows + sequence((D, 50), end=D), producer=GCC))
        self.assertEqual(places(program), ["f:1", "f:3", "g:? in f:4", "f:3", "f:10", "within:?", "declared:2",
                                           "declared:3", "last:?"])
        self.assertEqual(having(program, "LINES"), {"f", "declared"})
        self.assertEqual(set(each(program, "lines")), {"f", "declared"})

    def test_without_a_start_line_clang_counts_from_0_in_its_own_unit(self):
        foreign = Entry("function", name="h")
        program = self.read(unit(foreign), unit(
            function("f", A, decl_line=None),
            function("g", B, inlined(None, B, decl_line=None, specification=foreign))))
        self.assertEqual(places(program), ["f:11", "h:? in g:2", "g:1"])

    def test_gcc_counts_a_member_without_a_line_from_its_class(self):
        members = {tag: Entry("function", name=tag) for tag in ("struct", "class", "union", "namespace")}
        members["own"] = Entry("function", name="own", decl_line=9)
        members["variable"] = Entry("variable", name="variable")
        parents = [Entry(tag if tag in dwarf.TAGS and tag != "variable" else "class", Entry("variable"), member,
                         decl_line=n + 1) for n, (tag, member) in enumerate(members.items())]
        copies = [inlined(None, A + 4 * n, decl_line=None, abstract_origin=member)
                  for n, member in enumerate(members.values())]
        for producer, starts in (GCC, {"struct": 1, "class": 2, "union": 3, "own": 9}), (CLANG, {"own": 9}):
            program = self.read(unit(Entry("namespace", *parents[:2]), *parents[2:]),
                                unit(function("f", A, *copies, at=(A, C)), producer=producer))
            self.assertEqual({name: only[0] for name, (only,) in each(program, "definitions").items()},
                             {"f": 10, **starts})

    def test_line_tables_alone_give_each_symbol_of_the_unit_its_rows(self):
        symbols = [Symbol("discarded", 0x10), Symbol("before", A), Symbol("f", B), Symbol("label", D + 8, 0),
                   Symbol("g", C), Symbol("h", D, 8), Symbol("after", E), Symbol("last", G)]
        children, ranges = [function("g", C, decl_line=None)], [(0x10, B), (B, E), (G, H)]
        program = self.read(unit(function("first", A)), unit(*children, ranges=ranges), symbols=symbols)
        self.assertEqual(program["line_spans"], [[A, B, "first:1"], [B, C, "f:?"], [C, D, "g:?"], [D, D + 8, "h:?"],
                                                 [G, H, "last:?"]])
        self.assertEqual(having(program, "LINES"), {"first", "f", "g", "h", "last"})
        self.assertEqual((having(program, "START"), program["incomplete"]), ({"first"}, ""))
        for one in unit(function("g", C), ranges=ranges), unit(*children, ranges=ranges, producer=GCC):
            self.assertEqual([low for low, *_ in self.read(one, symbols=symbols)["line_spans"]], [C])

    def test_line_tables_alone_lack_the_names_of_inlinees_unless_probes_have_them(self):
        one = unit(function("f", A, inlined("g", A, decl_line=None), decl_line=None))
        self.assertRegex(self.read(one)["incomplete"], "^0 has no start lines or linkage names")
        self.assertEqual(self.read(one, more={".pseudo_probe_desc": descriptor("g")})["incomplete"], "")


class Code(reading.Case):
    def test_a_function_outside_the_code_was_discarded(self):
        starts = {"zero": 0, "early": A - 1, "first": A, "last": B - 1, "gap": B, "second": C, "late": D}
        program = self.read(
            unit(*(function(name, low, inlined(f"in_{name}", low)) for name, low in starts.items()),
                 function("empty", A, at=(A, A))),
            more={".text": images.code(C, D), ".init": images.code(A, B), ".fini": images.code(C + 1, C + 1),
                  ".empty": images.code(C, C), ".data": images.code(B, C)._replace(flags=images.ALLOC)})
        self.assertEqual(set(program["functions"]), {"first", "last", "second", "in_first", "in_last", "in_second"})

    def test_with_gold_a_function_needs_a_symbol(self):
        units = (unit(function("f", A), function("stray", A), function("g", B + 1), function("g2", B + 1),
                      function(None, C), function("g", H)),
                 unit(function("sized", B), function("longer", B, at=(B, D)), function("x", B, linkage_name="linked"),
                      function("h", C, at=(C, E)), language=CPLUSPLUS))
        live, discarded = {"f", "h", "sized"}, {"stray", "g", "g2", "longer", "linked"}
        gold = {".note.gnu.gold-version": b"1"}
        for more, info, visibility, tells in ((gold, images.LOCAL_FUNC, 0, True), ({}, images.LOCAL_FUNC, 0, False),
                                              (gold, images.FUNC, 0, False), (gold, images.LOCAL_FUNC, 2, False)):
            symbols = [Symbol("f.part.0", A, 16, info, visibility), Symbol("g", B), Symbol("h", C)]
            program = self.read(*units, symbols=symbols, more=more)
            self.assertEqual(having(program, "LINES"), live if tells else live | discarded)
            self.assertEqual([span[0] for span in program["line_spans"] if span[2] == "h:1"], [C, C])

    def test_a_function_is_entered_at_the_range_with_the_shortest_suffix(self):
        symbols = [Symbol("a.__part.1", A), Symbol("longest_name.cold", C), Symbol("c.part", D), Symbol("d", E)]
        for lows, name in (((H, A, B, C, D), "longest_name"), ((D, C), "c"), ((A, E), "d"), ((E, A), "d")):
            one = Entry("function", ranges=[(low, low + 8) for low in lows], decl_line=10)
            self.assertEqual(self.read(unit(one), symbols=symbols)["line_spans"],
                             [[low, low + 8, f"{name}:1"] for low in sorted(lows)])

    def test_scopes_are_looked_through(self):
        tags = "block", "try", "catch", "namespace", "module", "class", "struct", "union", "variable"
        program = self.read(unit(
            function("f", A, *(Entry(tag, inlined(tag, A)) for tag in tags), function("nested", B),
                     Entry("function", inlined("abstract", A), Entry("call", call_pc=A), function("local", C))),
            inlined("loose", D)))
        self.assertEqual(having(program, "LINES"), {"f", "nested", "local", *tags[:-1]})
        self.assertEqual(each(program, "lines")["f"], ["1", *(f"2 inlines {tag}" for tag in tags[:-1])])

    def test_calls_are_at_the_row_of_their_instruction(self):
        g, h = Entry("function", name="g"), Entry("function", name="h", linkage_name="H.part.1")
        nameless = Entry("function")
        calls = (Entry("call", call_pc=A + 1, call_return_pc=A + 9, call_origin=g), Entry("call", call_return_pc=A + 3),
                 Entry("GNU_call", low_pc=A + 4, abstract_origin=h), Entry("call", call_origin=g),
                 Entry("call", call_pc=A, call_origin=nameless))
        rows = sequence(*((A + n, 20 + n) for n in range(5)), end=B)
        program = self.read(unit(g, h, nameless, function("f", A, *calls), rows=rows), symbols=[Symbol("g", B)])
        self.assertEqual(each(program, "lines"),
                         {"f": ["10", "11", "11 calls g", "12", "12 calls", "13", "13 calls H", "14"]})
        self.assertEqual(each(program, "flags"), {"f": f"DEFINED STEM {BODY} CALL_SITES", "H": "CALLED",
                                                  "g": "DEFINED STEM CALLED SYMBOL"})
        self.assertEqual(each(program, "callees"), {"f": ["g", "H"]})

    def test_what_a_unit_shows_holds_for_all_its_functions(self):
        def with_row(name, low, line, discriminator, **attributes):
            return unit(function(name, low), rows=sequence((low, line, discriminator), end=low + 16), **attributes)

        units = [with_row("ordinary", A, 11, 2), with_row("probe", B, 11, 455082031),
                 with_row("based", C, 11, 362151999), with_row("zero", D, 0, 0),
                 unit(function("calls", E, call_all_calls=1), function("beside", F)),
                 unit(function("gnu", G, GNU_all_call_sites=1)), with_row("gcc", H, 11, 2, producer=GCC)]
        program = self.read(*units)
        self.assertEqual({name: flags.removeprefix(f"DEFINED STEM {BODY} ")
                          for name, flags in each(program, "flags").items()},
                         {"ordinary": "DISCRIMINATORS", "probe": "PACKED_PROBES", "zero": "LINE_ZERO",
                          "based": "DISCRIMINATORS PACKED_PROBES", "calls": "CALL_SITES", "beside": "CALL_SITES",
                          "gnu": "CALL_SITES", "gcc": "DISCRIMINATORS"})
        self.assertEqual((program["has_discriminators"], program["clang_rows"]), (True, 7))
        self.assertFalse(self.read(units[1], units[-1])["has_discriminators"])


class Finishing(reading.Case):
    def test_a_name_has_the_bodies_of_all_that_are_cut_to_it(self):
        names = "f.__uniq.1.a", "f.__uniq.1.b", "f.__uniq.2", "f.omp_outlined", "f.__await_suspend_wrapper"
        program = self.read(
            unit(*(function(name, A + 16 * n, inlined("g", A + 16 * n), decl_line=10 - n)
                   for n, name in enumerate(names)), producer=GCC), symbols=[Symbol("f.cold", H)],
            more={".pseudo_probe_desc": descriptor(names[0], edges=1) + descriptor(names[0], edges=2),
                  ".pseudo_probe": reading.node(names[1], reading.probe(4))})
        for name, count in ("f.__uniq.1", 2), ("f", 3):
            found = program["functions"][name]
            self.assertEqual(set(found["lines"]),
                             {site for n in range(count) for site in (f"{n + 1}", f"{n + 2} inlines g")})
            self.assertEqual(found["inner_lines"], ["1", "2", "3"][:count])
            self.assertEqual([start for start, *_ in found["definitions"]], [10, 9, 8][:count])
            self.assertEqual((found["probes"], found["checksums"], found["compiler"], found["callees"]),
                             (["4"], [4 << 32 | 7, 8 << 32 | 7], "gcc-14", ["g"]))
        self.assertEqual(each(program, "flags")["f"], f"WITHOUT_UNIQ STEM SYMBOL {BODY}")
        program = self.read(unit(function("f", A), producer=GCC), symbols=[Symbol("f.cold", H)])
        self.assertEqual(each(program, "compiler")["f"], "gcc-14")

    def test_an_outlined_part_counts_from_the_start_of_its_function(self):
        def part(name, low, line=None):
            return function(name, low, decl_line=line)

        rows = sequence((A, 11), (B, 15), (B + 8, 8), (C, 20), end=0x2000)
        program = self.read(
            unit(function("f", A), part("f.1", B), function("g", C, inlined("f.1", C, decl_line=None)),
                 part("g.started", D, 19), part("g.twice", E), part("g.twice", F, 3), part("alone.1", G),
                 part("h", H), part("h.1", H + 16), rows=rows),
            unit(part("g.bare", H + 32)), more={".pseudo_probe": reading.node("f.1", reading.probe(4))})
        self.assertEqual(having(program, "OUTLINED"), {"f.1"})
        self.assertEqual(each(program, "flags")["f.1"], f"DEFINED {BODY} OUTLINED")
        found = program["functions"]["f"]
        self.assertEqual((found["lines"], found["probes"], len(found["definitions"])),
                         (["1", "5", "10", "65534"], ["4"], 1))
        self.assertEqual(places(program)[:5], ["f:1", "f.1:?", "f.1:?", "f.1:20 in g:2", "g:10"])

    def test_the_compiler_of_the_most_locations_built_the_program(self):
        old, rust = "clang version 14.0.6", "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))"
        older_rust = rust.replace("95", "90")
        for producers, compiler in (
            ((CLANG, old), "llvm-14"), ((old, CLANG), "llvm-14"), ((old, CLANG, CLANG), "llvm-22"),
            ((CLANG, CLANG, old), "llvm-22"), ((GCC, CLANG), "llvm-22"), ((CLANG, GCC), "llvm-22"),
            ((GCC, GCC, old), "gcc-14"), ((GCC, "GNU C 12.2"), "gcc-12"), ((rust, older_rust), "rustc-90"),
            ((older_rust, rust, rust), "rustc-95"), ((rust, CLANG), "llvm-22"), ((None,), "llvm-0"),
            (("GNU Fortran",), "gcc-0"), (("clang version -1",), "llvm-0"),
        ):
            units = [unit(function(f"f{n}", A + 16 * n), producer=text) for n, text in enumerate(producers)]
            self.assertEqual(self.read(*units, symbols=[Symbol("bare", H)])["compiler"], compiler, producers)
        larger = unit(function("g", B, inlined("g", B)), producer=GCC)
        self.assertEqual(self.read(unit(function("f", A)), larger)["compiler"], "gcc-14")


class Units(reading.Case):
    def test_only_compiled_and_partial_units_have_code(self):
        program = self.read(unit(function("f", A), version=3), unit(function("g", B), version=5, type=dwarf.PARTIAL),
                            unit(function("type", C), version=5, type=dwarf.TYPE),
                            unit(function("assembled", D), language=dwarf.ASSEMBLER), unit())
        self.assertEqual((places(program), program["incomplete"], program["has_lines"]), (["f:1", "g:1"], "", True))

    def test_a_unit_without_functions_or_rows_describes_nothing(self):
        for one in (unit(), unit(function("f", A), stmt_list=None), unit(function("f", A), rows=dwarf.END),
                    unit(function("f", A), rows=sequence((A, 11), end=A)),
                    unit(function("f", A), rows=sequence((0, 11), end=B))):
            program = self.read(one)
            self.assertEqual((having(program, "LINES"), program["has_lines"], program["incomplete"]),
                             (set(), False, "0 has no debug information"))

    def test_a_damaged_unit_is_unknown_and_the_next_is_read(self):
        unknown_code = Raw(0x0f, b"\0\x7f")  # the byte after the number stands where the first child begins
        for one, reason in (
            (unit(function("f", A), function("g", B, inlined(None, B)), function("late", D)), "an inlined function"),
            (unit(function("f", A), Entry("function", ranges=Raw(0x17, struct.pack("<I", 999)))), ".+"),
            (unit(function("f", A, Entry("block"), inline=unknown_code)), ".+"),
            (unit(function("f", A), version=5, type=0x7f), "a unit has an unknown version"),
        ):
            program = self.read(one, unit(function("h", C)))
            self.damaged(program, reason)
            self.assertEqual(having(program, "LINES"), {"h"})
            self.assertNotIn("late", program["functions"])

    def test_a_header_that_is_cut_short_is_damage(self):
        info = dwarf.sections(unit(function("f", A)))[".debug_info"]
        self.damaged(self.read(unit(function("f", A)), more={".debug_info": info + b"\xf0\xff\xff\xff" + bytes(20)}))

    def test_entries_nest_up_to_2000_deep(self):
        entry = Entry("block")
        for _ in range(1998):
            entry = Entry("block", entry)
        self.assertEqual(self.read(unit(function("f", A, entry)))["incomplete"], "")
        self.damaged(self.read(unit(function("f", A, Entry("block", entry)))), "entries are nested more than 2000")


if __name__ == "__main__":
    support.main()
