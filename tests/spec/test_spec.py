"""SPEC.md against the rule table, the codec, and files that other tools wrote."""
import json
import re
import struct
import sys

import support
from peers import meaning
from spec import grammar
from support import SPROF42

sys.path.append(str(support.ROOT / "tools/rules"))
import rule_tables  # noqa: E402

SPEC = rule_tables.SPEC.read_text()
GOLDEN = support.ROOT / "golden"
WIDTHS = {"u32": 4, "u64": 8}


def blocks(kind):
    """The argument and content of each fenced block of that kind."""
    found = re.findall(rf"(?ms)^```{kind} ?(\S*)\n(.*?)^```", SPEC)
    assert found, kind
    return found


def table(heading, page=SPEC):
    """The cells of the one table whose heading row starts so."""
    rows, = re.findall(rf"(?m)^{re.escape(heading)}.*\n\|-.*\n((?:\|.*\n)+)", page)
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in rows.splitlines()]


def take(data, at, coding, value):
    """Whether the bytes at `at` spell `value`, and where they end."""
    if value.startswith('"'):
        text = value[1:-1].encode().replace(b"\\0", b"\0") + b"\0" * (coding == "string")
        return data.startswith(text, at), at + len(text)
    if coding == "uleb":
        number, end = meaning.uleb(data, at)
        return number == int(value, 0), end
    end = at + WIDTHS[coding]
    return int.from_bytes(data[at:end], "little") == int(value, 0), end


class Spec(support.Case):
    def fields(self, path):
        """Offset, name and coding of each field, as the codec traces them."""
        listing = self.ok(SPROF42, "dump", path).decode()
        found = re.findall(r"(?m)^ *(\w+) (uleb|u32|u64|string|bytes|align) .*?# 0x(\w+)", listing)
        return [(int(offset, 16), name, coding.replace("align", "bytes")) for name, coding, offset in found]

    def probe(self, *words):
        return json.loads(self.ok(SPROF42, "probe", "decode", "--json", *words))

    def test_the_rules_are_those_of_the_rule_table(self):
        rules = rule_tables.load_rules(SPROF42)
        self.assertEqual(SPEC, rule_tables.updated(SPEC, rules), "run tools/rules/rule_tables.py")
        self.assertEqual(set(re.findall(r"`([A-Z]+(?:-[A-Z]+)+)`", SPEC)), {rule["id"] for rule in rules})

    def test_the_version_is_that_of_the_header(self):
        version, = re.findall(r'SPEC_VERSION "(.*)"', (support.ROOT / "codec/include/sprof42.h").read_text())
        self.assertIn(f"\nSpecification {version}\n", SPEC)
        self.assertEqual(table("| Version | Covers")[-1][0], version)

    def test_annotated_bytes(self):
        for file, block in blocks("bytes"):
            data = (GOLDEN / file).read_bytes()
            traced = {offset: (name, coding) for offset, name, coding in self.fields(GOLDEN / file)}
            at = 0
            for line in block.splitlines():
                if line == "...":
                    at = None
                    continue
                with self.subTest(file, line=line):
                    offset, spelt, notes = re.fullmatch(r"(\w{4})  ((?:\w\w )+) *(.*)", line).groups()
                    self.assertIn(at, (None, int(offset, 16)))
                    start = at = int(offset, 16)
                    for note in notes.split():
                        name, value = note.split("=")
                        self.assertEqual(name, traced[at][0])
                        right, at = take(data, at, traced[at][1], value)
                        self.assertTrue(right, note)
                    self.assertEqual(data[start:at], bytes.fromhex(spelt))
            self.assertIn(at, (None, len(data)))

    def test_the_layouts_describe_every_uncompressed_golden_file(self):
        layouts = grammar.Grammar("".join(block for _, block in blocks("layout")))
        roots = {"raw102": "raw", "raw103": "raw", "ext103": "extensible", "compact": "compact", "gcov704": "gcov",
                 "gcov1": "gcov", "gcov2": "gcov", "ext104": "extensible", "gcov3": "gcov3"}
        used = set()
        for path in sorted(GOLDEN.glob("*/*")):
            if path.suffix[1:] not in roots:
                continue
            with self.subTest(path):
                data, fields = path.read_bytes(), self.fields(path)
                used |= {(name, coding) for _, name, coding in fields}
                if path.suffix.startswith(".ext") and any(flags & 1 for _, flags, _ in meaning.sections(data)):
                    continue
                self.assertTrue(layouts.matches(roots[path.suffix[1:]], [
                    (name, coding, meaning.uleb(data, at)[0] if coding == "uleb" else
                     int.from_bytes(data[at:at + WIDTHS.get(coding, 0)], "little")) for at, name, coding in fields]))
        self.assertEqual(used | {("zlib_stream", "bytes")}, layouts.fields)

    def test_profiles_are_the_golden_inputs(self):
        for file, block in blocks("profile"):
            if file != "merge":
                self.assertEqual(block, (GOLDEN / file).read_text())

    def test_merge_example(self):
        first, second, result = (block for file, block in blocks("profile") if file == "merge")
        (self.tmp / "second").write_text(second)
        self.assertEqual(self.ok(SPROF42, "merge", "-", "--weighted-input", f"3,{self.tmp / 'second'}", "--to", "text",
                                 stdin=first.encode()).decode(), result)

    def test_numbers_in_the_prose(self):
        name, digest = re.search(r"The hash of\s+`(\w+)` is (\d+)", SPEC).groups()
        self.assertEqual(meaning.md5(name.encode()), int(digest))
        for spelt, value in table("| Bytes | As `uleb`"):
            self.assertEqual(meaning.uleb(bytes.fromhex(spelt)), (int(value), len(bytes.fromhex(spelt))))
        for start, file in zip(table("| The file starts with"), ("22/example.raw103", "16/example.compact",
                                                                 "22/example.ext103")):
            self.assertEqual(meaning.uleb((GOLDEN / f"llvm-{file}").read_bytes())[0], int(start[0].split()[-1], 16))
        path = GOLDEN / "llvm-22" / "example.raw103"
        self.assertEqual([int(n) for n in re.findall(r"\d+", re.search(r"canonical cutoffs are ([^.]*)", SPEC)[1])],
                         [meaning.uleb(path.read_bytes(), at)[0] for at, name, _ in self.fields(path)
                          if name == "cutoff"])

    def test_section_layouts(self):
        files = "22/example.symbols", "22/example.split", "13/probes-flat", "10/example.symbols"
        for (_, listed, stored, _), file in zip(table("| Layout | Types"), files, strict=True):
            data = (GOLDEN / f"llvm-{file}.ext103").read_bytes()
            entries = list(struct.iter_unpack("<4Q", data[18:18 + 32 * data[10]]))
            self.assertEqual(listed.split(), [str(entry[0]) for entry in entries])
            self.assertEqual(stored.split(), [str(entry[0]) for entry in sorted(entries, key=lambda e: e[2:])])

    def test_the_table_of_releases_in_the_docs(self):
        for _, file, llvm, gcc in table("| File | Example", (support.ROOT / "docs" / "releases.md").read_text()):
            readers = json.loads(self.ok(SPROF42, "info", "--json", GOLDEN / file))["readers"]
            for family, cell in ("llvm-", llvm), ("gcc-", gcc):
                found = [name.removeprefix(family) for name in readers if name.startswith(family)]
                self.assertEqual(" to ".join(dict.fromkeys(found[:1] + found[-1:])) or "-", cell, file)

    def test_ordinary_discriminators(self):
        for base, duplication, copy, number in table("| Base | Duplication"):
            with self.subTest(number):
                done = support.sprof42("probe", "encode", "--base", base, "--duplication", duplication, "--copy", copy)
                self.assertEqual(done.stdout.decode().strip() if done.returncode == 0 else "none", number)
                if number != "none":
                    self.assertEqual(self.probe(number), {"kind": "ordinary", "base": int(base),
                                                          "duplication": int(duplication), "copy": int(copy)})

    def test_probes(self):
        for release, index, kind, factor, attributes, base, number in table("| Release | Index"):
            with self.subTest(number):
                self.assertEqual(int(number), int(self.ok(
                    SPROF42, "probe", "encode", "--for", f"llvm-{release}", "--index", index, "--type", kind,
                    "--factor", factor, "--attributes", attributes, *["--base", base] * (base != "none"))))

    def test_distribution_factors(self):
        def single(value):
            return struct.unpack("f", struct.pack("f", value))[0]

        for share, call, block in table("| Share | Call"):
            self.assertEqual(int(single(100 * single(float(share)))), int(call))
            self.assertEqual(min(int(2**64 * single(float(share))), 2**64 - 1), int(block))

    def test_flow_sensitive_masks(self):
        for serial, (_, bits, mask) in enumerate(table("| Pass | Its bits")):
            low, high = map(int, bits.split(" to "))
            self.assertEqual(int(mask, 16), 2**(high + 1) - 1)
            decoded = self.probe("--fs", int(mask, 16) >> low << low)
            self.assertEqual([decoded["base"], *decoded["passes"]],
                             [(2**(high - low + 1) - 1) * (place == serial) for place in range(5)])


support.main()
