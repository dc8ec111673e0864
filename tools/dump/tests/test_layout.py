"""What a listing shows beyond the bytes: formulas, offsets, names, findings and indentation."""
import re
import struct
import zlib

import support
from listings import ROWS, VECTORS, assembled, listings

MEASURED = re.compile(r"^ *(section_offset|section_size|function_offset|table_position|p\w+_size|\w+_length) \w+ "
                      r"([^#\n]*)", re.M)
WRONG_BUT_HARMLESS = re.compile("empty-section-offset|functions-length-counts-timestamps")
RAW_102 = "ffe5d0b1f4c994a853 66"


def listed(data):
    return listings([data])[0].decode()


def of_vector(name):
    return listed((VECTORS / f"{name}.bin").read_bytes())


def aligned(text):
    """Each | becomes the blanks before a comment, which starts in column 48 if it can."""
    return re.sub(r"(?m)^(.*)\|", lambda line: line[1].ljust(47) + " # ", text)


def extensible(entries, rest):
    """Each entry has a type, flags, an offset from the end of the table, and a size."""
    start = 18 + 32 * len(entries)
    return (bytes.fromhex("84e4d0b1f4c994a853 67") + struct.pack("<Q", len(entries))
            + b"".join(struct.pack("<4Q", kind, flags, start + at, size) for kind, flags, at, size in entries) + rest)


class Vectors(support.Case):
    @classmethod
    def setUpClass(cls):
        rows = [row for row in ROWS if row[1] != "text" and not re.search("depth-100|frames-100|1-mib", row[0])]
        texts = listings([(VECTORS / row[5]).read_bytes() for row in rows])
        cls.vectors = [(row, text.decode()) for row, text in zip(rows, texts, strict=True)]

    def test_what_is_a_formula_in_the_vector_is_one_in_its_dump(self):
        compared = 0
        for (name, _, verdict, *_), text in self.vectors:
            if verdict not in ("malformed", "invalid", "unsupported") and not WRONG_BUT_HARMLESS.search(name):
                own = MEASURED.findall((VECTORS / f"{name}.lst").read_text())
                for (field, value), (dumped_field, dumped) in zip(own, MEASURED.findall(text)):
                    if field == dumped_field and re.fullmatch(r"[a-z][\w()]*( - [a-z]\w*)? *", value):
                        self.assertRegex(dumped, "^[a-z]", (name, field))
                        compared += 1
        self.assertGreater(compared, 5000)

    def test_a_finding_stands_before_its_field(self):
        for (name, _, verdict, rule, place, *_), text in self.vectors:
            if verdict != "valid" and place != "-":
                section, _, offset = place.rpartition("+")
                text = text.partition(f"stream_{section} zlib")[2] if section else text
                after = [re.search(r" # (0x\w+)|stream stored|\Z", rest)[1] for rest in text.split(f"[{rule}]\n")[1:]]
                self.assertTrue({offset, None} & set(after), (name, after))

    def test_comments_share_a_column_and_blocks_are_indented(self):
        lines = {line for _, text in self.vectors for line in text.split("\n")}
        for line in lines:
            statement, comment, _ = line.partition(" # 0x")
            if comment and "\\" not in statement:
                self.assertEqual(statement, statement.rstrip().ljust(47), line)
        for (name, *_), text in self.vectors[::5]:
            depth = 0
            for indent, close, rest in re.findall(r"(?m)^( *)(?:(\})|(\w+(?: zlib)? \{))", text):
                depth -= bool(close)
                self.assertEqual(len(indent), 2 * depth, name)
                depth += bool(rest)

    def test_an_index_shows_its_name(self):
        for (name, _, verdict, *_), text in self.vectors:
            names = re.findall(r' ?name string ("\w*")', text)
            if verdict == "valid" and names and len(names) == text.count("name string") and "split" not in name:
                for index, note in re.findall(r"name_index \w+ (\d+) .*# 0x\w+ ?(.*)", text):
                    self.assertEqual(note[:60], names[int(index)][:60], name)


class Whole(support.Case):
    def test_fields_findings_and_leftovers(self):
        name = "n" * 40
        data = bytes.fromhex(f"{RAW_102} 01 {name.encode().hex()} 00 01 00 8a00 00 01 03 00 00 8001 00 00" + "ff" * 14)
        self.assertEqual(re.sub(r"# (\S+): .* \[", r"# \1 [", listed(data)), aligned(f"""\
listing 1
# raw102, 79 bytes
magic uleb 0x5350524f463432ff|0x0
version uleb 102|0x9
name_count uleb 1|0xa
name string "{name}"|0xb
# informative [TOTAL-BELOW-SUM]
head uleb 1|0x34
name_index uleb 0|0x35 "{name}"
# non-canonical [NUM-PADDED]
total uleb 10 width 2|0x36
record_count uleb 0|0x38
inlinee_count uleb 1|0x39
  line uleb 3|0x3a
  discriminator uleb 0|0x3b
  name_index uleb 0|0x3c "{name}"
  total uleb 128|0x3d
  record_count uleb 0|0x3f
  inlinee_count uleb 0|0x40
# malformed [NUM-OVERFLOW]
undecoded bytes{" ff" * 12}|0x41
undecoded bytes ff ff|0x4d
"""))

    def test_text_goes_line_by_line_and_keeps_printable_characters(self):
        self.assertEqual(re.sub(r" +# 0x", "|", listed(b'f ~:1\n\x1f\x7f"\\\n#a#\n###')).split("\n"), [
            "listing 1", "# text, 18 bytes", r'line bytes "f ~:1\n"|0', r'line bytes "\x1f\x7f\"\\\n"|6',
            r'line bytes "#a#\n"|b', r'line bytes "\x23\x23#"|f', ""])
        self.assertTrue(listed(b"f:1:0\n 1: 1").endswith(aligned('line bytes " 1: 1"|0x6\n')))

    def test_a_stream_is_stored_in_rows_after_its_fields(self):
        for size in 80, 81:
            stream = zlib.compress(b"\1" + b"n" * (size - 13) + b"\0", 0)
            text = listed(extensible([(2, 1, 0, size + 2)], bytes([size - 11, size]) + stream))
            rows = "".join(f"    stream stored {stream[at:at + 40].hex()}\n" for at in range(0, size, 40))
            self.assertIn(aligned("""\
  plain_size uleb plain(stream_0)|0x32
  packed_size uleb size(stream_0)|0x33
  stream_0 zlib {|0x34
    name_count uleb 1|0x0
"""), text)
            self.assertIn(f'" # 0x1\n{rows}  }}\n}}\n', text)

    def test_indentation_stops_growing(self):
        indents = [len(blanks) for blanks in re.findall(r"( *)total uleb", of_vector("raw102/depth-1000"))]
        self.assertEqual(indents, [2 * min(depth, 24) for depth in range(1001)])

    def test_only_what_is_no_amount_is_hexadecimal(self):
        tags = {"magic", "names_tag", "functions_tag", "modules_tag", "working_set_tag", "location"}
        for name, fields in (("ext103/example", {"magic", "section_flags"}), ("gcov2/example", tags),
                             ("gcov704/example", {*tags, "version"}),
                             ("gcov3/everything", {*tags, "summary_tag", "file_index"})):
            self.assertEqual(set(re.findall(r"(\w+) u\w+ 0x", of_vector(name))), fields, name)
        self.assertEqual(re.findall(r"file_index u32 (\w+)", of_vector("gcov3/everything")),
                         ["0xffffffff", "0", "1", "2", "0xffffffff"])
        for head, shown in ((b"adcg\xff\0\0\0", "u32 255"), (b"adcg\0\1\0\0", "u32 0x100"),
                            (bytes.fromhex(RAW_102[:-2] + "8002"), "uleb 256")):
            self.assertIn(f"\nversion {shown} ", listed(head + bytes(20)))

    def test_a_hash_is_shown_in_decimal(self):
        self.assertRegex(of_vector("compact/example"), r"name_index uleb 3 +# 0x\w+ hash 15822663052811949562\n")

    def test_blocks_are_numbered_in_order(self):
        self.assertEqual(re.findall(r"(\w+) \{", of_vector("gcov1/example")),
                         ["part_0", *(f"name_{n}" for n in range(5)), "part_1", "part_2", "part_3"])

    def test_a_section_has_a_block_if_it_lies_in_the_file_between_fields(self):
        names = (2, 0, 0, 5)
        for entries, blocks in (
                ([names, (99, 0, 5, 3)], [0, 1]), ([(99, 0, 5, 3), names], [1, 0]), ([names, (99, 0, 8, 0)], [0, 1]),
                ([names, (99, 0, 0, 0), (99, 0, 0, 0)], [1, 2, 0]), ([names, (99, 0, 5, 4)], [0]),
                ([names, (99, 0, 9, 0)], [0]), ([names, (99, 0, -8, 8)], [0]), ([names, (99, 0, 1, 4)], [0]),
                ([names, (99, 0, 5, 2), (99, 0, 6, 2)], [0, 1])):
            data = extensible(entries, b"\1abc\0xyz")
            text = listed(data)
            self.assertEqual([int(n) for n in re.findall(r"section_(\d) \{", text)], blocks, entries)
            self.assertEqual(assembled(text.encode()), data)


if __name__ == "__main__":
    support.main()
