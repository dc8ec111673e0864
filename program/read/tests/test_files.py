"""ELF and Windows files, and the ways from them to their debug information."""
import re
import struct
import zlib

import support
import dwarf
import images
import reading
from dwarf import Entry, Raw, Unit, function, sequence, sized, unit
from images import CoffSymbol, Section, Symbol, build_id, debug_link, elf, packed, pe, zstd
from reading import descriptor, each, node, places, probe

A, B, C = 0x1000, 0x1010, 0x1020
DEBUG = dwarf.sections(unit(function("f", A)))


class Elf(reading.Case):
    def test_the_symbols_are_the_defined_functions_in_the_order_of_their_addresses(self):
        symbols = [Symbol("late", C), Symbol("f@@V1", A + 1), Symbol("chosen", B, info=images.IFUNC), Symbol("g", B),
                   Symbol("data", A, info=images.OBJECT), Symbol("label", A, info=images.NOTYPE),
                   Symbol("absent", 0, section=0), Symbol("__llvm_fs_discriminator__", 0, info=images.NOTYPE)]
        for options, f, stripped in (({}, A + 1, False), ({"table": images.DYNSYM}, A + 1, True),
                                     ({"bits": 32, "machine": 40}, A, False)):  # ARM marks Thumb code
            program = self.show(elf(DEBUG, symbols, **options))
            self.assertEqual((program["symbols"], program["stripped"], program["compiler"]),
                             ([["f", f], ["chosen", B], ["g", B], ["late", C]], stripped, "llvm-22"))

    def test_what_holds_for_one_binary_holds_for_the_program(self):
        both = elf({".dynsym": Section(bytes(24), images.DYNSYM, link=1)})
        for first, expected in (both, (False, False)), (elf({}, table=images.DYNSYM, kind=images.REL), (True, True)):
            program = self.show(first, both)
            self.assertEqual((program["stripped"], program["is_relocatable"]), expected)

    def test_any_file_descriptor_serves_and_is_given_back(self):
        files = [self.file("elf", elf(DEBUG)), self.file("pe", pe(DEBUG, []))] * 12
        output = self.ok("sh", "-c", 'exec <&-; ulimit -n 12; exec "$@"', "sh", reading.SHOW, *files)
        self.assertEqual(output.count(b'"has_lines": 1'), 2)

    def test_segments_and_the_build_id(self):
        segments = [(6, 5, 64, 0x40, 9), (1, 4, 0, 0x400, 10), (1, 5, 16, 0x1000, 11), (1, 6, 32, 0x2000, 12),
                    (1, 1, 48, 0x3000, 13)]
        for kind, digits in (images.EXEC, "01ab00ff"), (images.DYN, ""):
            program = self.show(elf(build_id(digits), segments=segments, kind=kind))
            self.assertEqual([program[key] for key in ("segments", "first_loaded", "is_fixed", "build_id")],
                             [[[16, 0x1000, 11], [48, 0x3000, 13]], 0x400, kind == images.EXEC, digits])

    def test_in_the_comment_rustc_outranks_the_first_clang_and_that_the_newest_gcc(self):
        texts = {"gcc-12": "GCC: (Debian 12.2.0-14) 12.2.0", "gcc-15": "GCC: (GNU) 15.1.0", "llvm-0": "Linker: LLD 22",
                 "llvm-14": "clang version 14.0.6", "llvm-22": dwarf.CLANG, "llvm-11": "clang version 11.0.1",
                 "rustc-95": "rustc version 1.95.0"}
        for names, best in (("gcc-12 gcc-15", 1), ("gcc-15 gcc-12", 0), ("gcc-15 llvm-11", 1), ("llvm-14 gcc-15", 0),
                            ("llvm-14 llvm-22", 0), ("gcc-12 llvm-0", 0), ("llvm-22 rustc-95", 1),
                            ("rustc-95 llvm-22", 0)):
            comment = "".join(texts[name] + "\0" for name in names.split()).encode()
            program = self.show(elf({".comment": comment}, [Symbol("f", A)]))
            self.assertEqual(program["compiler"], names.split()[best], names)

    def test_big_endian(self):
        table = dwarf.line_table(sequence((A, 12), end=B, order=">"), order=">")
        sections = dwarf.sections(unit(function("f", A), stmt_list=table), order=">")
        self.assertEqual(self.show(elf(sections, order=">"))["line_spans"], [[A, B, "f:2"]])

    def test_a_section_without_content_is_absent(self):
        for section in Section(), Section(type=images.NOBITS, size=99):
            program = self.show(elf({".debug_info": section, ".pseudo_probe": section}))
            self.assertEqual((program["incomplete"], program["has_probes"]), ("0 has no debug information", False))

    def test_files_that_cannot_be_read(self):
        nameless = Section(struct.pack("<IBBHQQ", 9999, images.FUNC, 0, 3, A, 1), images.SYMTAB, link=1)
        for content, fault in (
            (b"M", "it is not an ELF file"), (b"ZM" * 40, "it is not an ELF file"),
            (elf({}, kind=images.CORE), "it is no executable"), (elf({})[:-1], "it has no section table, or is cut"),
            (elf({".symtab": nameless, ".pseudo_probe": node("f")}), ""),
            (elf({".symtab": nameless._replace(size=24000)}), ""),
        ):
            self.assertRegex(self.show(content, elf({}))["error"], f"^cannot read the binary 0: {fault}")
        self.assertEqual(self.show(elf({}), self.tmp / "no"),
                         {"error": "cannot read the binary no: No such file or directory"})
        self.assertEqual(self.show("--debug-dir", self.tmp / "no", elf({})),
                         {"error": "cannot read no: No such file or directory"})


class Sections(reading.Case):
    """The last unit refers to the first, which is pages away."""
    ORIGIN = Entry("function", name="f", decl_line=10, decl_file=2)

    def units(self, f, g):
        fillers = [unit(Entry("variable", name="v" * size)) for size in (3000, 9000, 5000)]
        return dwarf.sections(
            unit(Entry("variable", name="v" * 5000), self.ORIGIN), *fillers,
            unit(function(None, f, at=(f, f + 15), decl_line=None, abstract_origin=self.ORIGIN), function("g", g),
                 rows=sequence((f, 11), end=f + 15) + sequence((g, 12), end=g + 16)))

    def test_each_kind_of_compression(self):
        plain = {name: part for name, part in self.units(A, B).items() if part}
        for sections in (plain, {name: packed(1, len(part), zlib.compress(part)) for name, part in plain.items()},
                         {name: packed(2, len(part), zstd(part)) for name, part in plain.items()},
                         {".z" + name[1:]: b"ZLIB" + struct.pack(">Q", len(part)) + zlib.compress(part)
                          for name, part in plain.items()}):
            self.assertEqual(self.show(elf(sections))["line_spans"], [[A, A + 15, "f:1"], [B, C, "g:2"]])

    def test_sections_that_cannot_be_decompressed(self):
        frame = zstd(b"abc")
        impossible = (24 + len(frame) + 1) * 1032
        for name, section, fault in (
            (".debug_info", packed(2, impossible, frame), "it claims an impossible size"),
            (".debug_line", packed(2, impossible - 1, frame), "it is shorter than it claims"),
            (".debug_str", packed(2, 3, frame[:-1]), "Src size"), (".debug_rnglists", packed(1, 3, b"abc"), ""),
        ):
            program = self.show(elf({**DEBUG, name: section}))
            self.assertIn(f"of 0 cannot be read ({name} cannot be decompressed: {fault}", program["incomplete"])
            self.assertTrue(program["unreadable"])

    def test_each_section_of_an_object_file_gets_addresses_of_its_own(self):
        """An address with the mark stands for a symbol's number and an offset from it."""
        mark, sections = 0xa5a5a5a5a5a50000, {".text": images.code(0, 15), ".text.g": images.code(0, 20)}
        for name, part in self.units(mark + 0x100, mark + 0x200).items():
            relocations = b"".join(struct.pack("<QIIQ", found.start(), 1, found[0][1], found[0][0])
                                   for found in re.finditer(b"..\xa5{6}", part, re.S))
            part = re.sub(b"..\xa5{6}", bytes(8), part, flags=re.S)
            sections[name] = packed(2, len(part), zstd(part)) if name == ".debug_line" else part
            sections[".rela" + name] = Section(relocations, images.RELA, link=2, info=len(sections) + 2)
        symbols = [Symbol("f", 0), Symbol("g", 0, section=4), Symbol("within", 3, section=4)]
        program = self.show(elf(sections, symbols, kind=images.REL))
        (_, f), (_, g), (_, within) = program["symbols"]
        self.assertEqual(within, g + 3)
        self.assertEqual(program["line_spans"], [[f, f + 15, "f:1"], [g, g + 16, "g:2"]])
        self.assertLess(0, f)
        self.assertLessEqual(f + 15, g)

    def test_an_object_file_whose_code_is_not_described_was_not_relocated(self):
        for sections, reason in ((DEBUG, "elfutils cannot relocate"), ({}, "0 has no debug information"),
                                 ({**DEBUG, ".text": b""}, "0 has no debug information")):
            program = self.show(elf({".text": images.code(0, 16), **sections}, kind=images.REL))
            self.assertIn(reason, program["incomplete"])


class DebugFiles(reading.Case):
    ID = build_id("1234abcd")

    def debug_file(self, name, more=ID):
        return elf({**dwarf.sections(unit(function(name, A))), **more})

    def found(self, binary):
        (self.tmp / "store").mkdir(exist_ok=True)
        return self.show("--debug-dir", self.tmp / "store", self.file("bin/app", binary))

    def test_the_places_are_tried_in_order(self):
        paths = ["store/.build-id/12/34abcd.debug", f"store{self.tmp.resolve()}/bin/link", "store/bin/link",
                 "store/link", "bin/link", "bin/.debug/link"]
        files = [self.file(path, self.debug_file(f"f{n}")) for n, path in enumerate(paths)]
        binary = elf({**self.ID, **debug_link("link")})
        self.assertEqual(places(self.show(self.file("bin/app", binary))), ["f4:1"])
        spoiled = [self.debug_file("g", build_id("1234abce")), self.debug_file("g", {}), elf(self.ID), b"text"]
        for n, file in enumerate(files):
            self.assertEqual(places(self.found(binary)), [f"f{n}:1"])
            file.write_bytes(spoiled[n % 4])
        self.assertEqual(self.found(binary)["incomplete"],
                         "no debug file link that belongs to bin/app was found; give its folder to --debug-dir")

    def test_without_a_link_the_file_is_named_after_a_binary_with_a_build_id(self):
        self.file("bin/app.debug", self.debug_file("f"))
        self.assertEqual(places(self.found(elf(self.ID))), ["f:1"])
        self.assertEqual(places(self.found(elf({}))), [])

    def test_without_a_build_id_the_crc_decides(self):
        content = self.debug_file("f", {".padding": bytes(70000)})
        self.file("bin/link", content)
        for crc, expected in (zlib.crc32(content), ["f:1"]), (zlib.crc32(content) ^ 1, []):
            self.assertEqual(places(self.found(elf(debug_link("link", crc)))), expected)

    def test_only_what_the_binary_lacks_comes_from_the_debug_file(self):
        def probes(name):
            return {".pseudo_probe_desc": descriptor(name), ".pseudo_probe": node(name, probe(1))}

        self.file("bin/app.debug", elf({**DEBUG, **self.ID, **probes("theirs")}, [Symbol("theirs", B)]))
        for more, table, symbols, probed in (({}, images.DYNSYM, [["ours", A], ["theirs", B]], "theirs"),
                                             (probes("ours"), images.SYMTAB, [["ours", A]], "ours")):
            program = self.found(elf({**self.ID, **more}, [Symbol("ours", A)], table=table))
            self.assertEqual((program["symbols"], program["stripped"], places(program)), (symbols, False, ["f:1"]))
            self.assertEqual((each(program, "checksums"), each(program, "probes")), ({probed: [7]}, {probed: ["1"]}))
        self.assertEqual(self.show(elf(DEBUG, [Symbol("f", A)], table=images.DYNSYM))["symbols"], [["f", A]])
        for more in {".pseudo_probe": b"\1"}, {".symtab": Section(bytes(24), images.DYNSYM, size=24000)}:
            self.assertIn("error", self.found(elf({**self.ID, **more}, table=images.DYNSYM)))


class SplitUnits(reading.Case):
    def split(self, version, single, name="a.dwo", wanted=7, after=()):
        """The unit's addresses and ranges lie at an offset. Function g has ranges that count from the unit's address,
        and h has them from a base of their own."""
        def offset(number):
            return Raw(0x17, struct.pack("<I", number))

        def index(number):
            return Raw(0x1b if version == 5 else 0x1f01, bytes([number]))

        def identity(number):
            return {} if version == 5 else {"GNU_dwo_id": Raw(0x07, struct.pack("<Q", number))}

        links = ({"dwo_name": name, "addr_base": offset(8)} if version == 5 else
                 {"GNU_dwo_name": name, "GNU_addr_base": offset(8), "GNU_ranges_base": offset(16), **identity(wanted)})
        skeleton = unit(low_pc=A, comp_dir=str(self.tmp), version=version, type=dwarf.SKELETON, producer=None, **links)
        g, h = (12, 16) if version == 5 else (0, 32)
        root = Entry("unit", function("f", 0, at=(index(0), Raw(0x0b, b"\x10")), decl_file=1),
                     function("g", 0, at=(), ranges=offset(g)), function("h", 0, at=(), ranges=offset(h)),
                     name="a.c", producer=dwarf.GCC, **identity(7))
        other = Entry("unit", function("other", 0, at=(index(0), Raw(0x0b, b"\x10"))), **identity(6))
        parts = dwarf.sections(Unit(other, version, dwarf.SPLIT, 6), Unit(root, version, dwarf.SPLIT, 7))
        parts[".debug_rnglists"] = sized(b"\5\0\x08\0\0\0\0\0" b"\4\x10\x18\0" b"\1\1\4\0\4\0")
        parts = {name + ".dwo": part for name, part in parts.items() if part}
        shapes = parts[".debug_abbrev.dwo"]
        parts[".debug_abbrev.dwo"] = packed(1, len(shapes), zlib.compress(shapes))
        self.file("a.dwo", elf({**(DEBUG if single else {}), **parts}, kind=images.REL))
        return self.read(skeleton._replace(id=wanted), *after, more={
            ".debug_addr": sized(b"\5\0\x08\0" + struct.pack("<QQ", A, C)),
            ".debug_ranges": struct.pack("<12Q", 0, 0, 0x10, 0x18, 0, 0, 2**64 - 1, C, 0, 4, 0, 0)})

    def test_a_dwo_file_or_the_object_file_has_the_entries(self):
        for version, single, name in ((4, False, "a.dwo"), (5, False, "a.dwo"), (4, True, "a.dwo"), (5, True, "a.dwo"),
                                      (5, True, str(self.tmp / "a.dwo"))):
            with self.subTest(version=version, single=single):
                program = self.split(version, single, name)
                self.assertEqual((program["line_spans"], program["incomplete"], program["compiler"]),
                                 ([[A, B, "f:1"], [B, B + 8, "g:1"], [C, C + 4, "h:1"]], "", "gcc-14"))
                self.assertEqual(each(program, "definitions")["f"], [[10, "a.c", 1, True]])

    def test_a_missing_file_or_one_of_another_build(self):
        for options in {"name": "b.dwo"}, {"wanted": 8}, {"name": None}:
            program = self.split(5, True, **options, after=[unit(function("i", C))])
            self.damaged(program, "a .dwo file is missing")
            self.assertEqual(places(program), ["i:1"])


class Windows(reading.Case):
    BASE = 0x400000
    CODE = {".text": images.code(A, B), ".data": Section(b"1234", address=B), ".text2": images.code(C, C + 16)}

    def test_symbols_of_functions_and_external_symbols_of_code(self):
        symbols = [CoffSymbol("_last", 4, 3), CoffSymbol("_a_long_name", 1), CoffSymbol("8_letter", 2, auxiliaries=2),
                   CoffSymbol("aux1", 0), CoffSymbol("aux2", 0), CoffSymbol("external", 3, type=0, storage=2),
                   CoffSymbol("label", 0, type=0), CoffSymbol("data", 0, 2, storage=2), CoffSymbol("absent", 0, 0),
                   CoffSymbol("beyond", 0, 4), CoffSymbol("absolute", 0, 0xffff)]
        for bits, base, prefix in (64, 0x140000000, "_"), (32, self.BASE, ""):
            program = self.show(pe(self.CODE, symbols, bits, base))
            self.assertEqual(program["symbols"], [[prefix + "a_long_name", base + A + 1], ["8_letter", base + A + 2],
                                                  ["external", base + A + 3], [prefix + "last", base + C + 4]])
            self.assertFalse(program["stripped"])
            self.assertRegex(program["incomplete"], "^0 has no DWARF, and a PDB file is not read")
        self.assertTrue(self.show(pe(self.CODE, []), pe(self.CODE, symbols))["stripped"])

    def test_debug_information_and_probes(self):
        f = self.BASE + A
        debug = dwarf.sections(unit(function("f", f), function("in_data", f + 16),
                                    rows=sequence((f, 11, 2), end=f + 32)))
        probes = {".pseudo_probe_desc": descriptor("f"), ".pseudo_probe": node("f", probe(1, delta=2))}
        marked = [CoffSymbol("__llvm_fs_discriminator__", 0, 2), CoffSymbol("f", 0)]
        for more, symbols, place, probed in (({}, marked[1:], "f:1.1", []),
                                             (probes, marked, "f:1.2", [[f + 2, f + 3, "f:1"]])):
            program = self.show(pe({**self.CODE, **debug, **more}, symbols))
            self.assertEqual([program[key] for key in ("line_spans", "probe_spans", "has_probes", "incomplete")],
                             [[[f, f + 16, place]], probed, bool(more), ""])
        for more in probes, dwarf.sections(unit()):
            self.assertIn("has no DWARF", self.show(pe({**self.CODE, **more}, marked))["incomplete"])

    def test_damage(self):
        whole = pe(self.CODE, [CoffSymbol("f", 0)])
        headers = "it begins as a Windows program, but its headers are damaged"
        past = "a section lies past the end of the file"

        def patched(at, content):
            return whole[:at] + content + whole[at + len(content):]

        for content, fault in (
            (b"MZ", headers), (patched(64, b"NE"), headers), (patched(84, b"\x1f"), headers), (whole[:-5], headers),
            (patched(70, b"\4"), past), (patched(180, b"\xff\xff"), past),
            (pe({".pseudo_probe_desc": b"\1", ".pseudo_probe": node("f")}, []), "a descriptor runs past"),
            (pe({".pseudo_probe": b"\1"}, []), "a function's probes run past"),
        ):
            self.assertRegex(self.show(content)["error"], f"^cannot read the binary 0: {fault}")


if __name__ == "__main__":
    support.main()
