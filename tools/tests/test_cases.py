"""Every row of cases/EXPECTED.tsv. The method named after a file holds it to its right_result."""
import csv
import re
import resource
import subprocess

import cli
import support
from cli import CASES, CLEAN

with open(CASES / "EXPECTED.tsv", newline="") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
TICK = b"tick:90:5\n 1: 90\n"


class Cases(cli.Case):
    def hold(self, row):
        self.path = CASES / row["file"]
        self.result = self.report(int(row["check_exit"]), self.path)
        severities = {item["severity"] for item in self.result["findings"]}
        worst = next((name for name in ("error", "unsupported", "warning") if name in severities), "none")
        self.assertEqual(worst, row["worst_finding"])
        verdicts = {"0": "conforms", "1": "nonconforming", "3": "unsupported"}
        self.assertEqual(self.result["verdict"], verdicts[row["check_exit"]])
        getattr(self, re.sub(r"\W", "_", self.path.stem))()

    def finds(self, rule, *patterns, **members):
        """The first finding of the rule has those members, and its message and fix match the patterns."""
        found = [item for item in self.result["findings"] if item["rule"] == rule]
        self.assertTrue(found, self.result)
        for pattern in patterns:
            self.assertRegex(found[0]["message"] + "\n" + found[0]["fix"], "(?i)" + pattern)
        self.assertEqual({key: found[0].get(key) for key in members}, members)
        return found[0]

    def becomes_clean(self):
        for to in ("text", "raw102", "ext103"):
            self.assertEqual(self.convert(self.path, to), self.convert(CLEAN, to))

    def survives(self, formats=("raw102", "raw103", "ext103")):
        for to in formats:
            self.assertEqual(self.convert(self.convert(self.path, to)), self.path.read_bytes(), to)

    def clean(self):
        self.assertEqual(self.result["findings"], [])
        self.survives()

    def crlf(self):
        self.becomes_clean()

    def bom(self):
        self.finds("TEXT-BOM", "byte-order mark", line=1, column=1)
        self.becomes_clean()

    def trailing_space(self):
        lines = self.path.read_bytes().splitlines()
        self.finds("TEXT-TRAILING-SPACE", "space", count=sum(line.endswith(b" ") for line in lines))
        self.assertEqual(len(self.result["findings"]), 1)
        self.becomes_clean()

    def utf16(self):
        self.finds("TEXT-ENCODING", "UTF-16")

    def tabs(self):
        self.finds("TEXT-TAB", "tab", line=2)

    def two_space_indent(self):
        self.finds("TEXT-INDENT", "indent")
        self.assertRegex(support.sprof42("check", self.path).stdout, rb":11:3: warning: .*inlinee mix, yet is credited")
        self.assertIn(b" 3: mix:56\n  2: 3\n  2.1: 39\n  3: 53\n", self.convert(self.path))

    def negative_offset(self):
        self.finds("LINE-RANGE", "modulo 65536", "65532", line=6)

    def offset_70000(self):
        self.finds("LINE-RANGE", "65535", line=6)

    def no_space_after_colon(self):
        self.finds("TEXT-SYNTAX", "space", "colon", line=2)

    def missing_head(self):
        self.finds("TEXT-SYNTAX", "head( count|\\b)", line=1)

    def count_2p64(self):
        self.finds("NUM-OVERFLOW", "64", line=3)

    def hex_checksum(self):
        self.finds("TEXT-SYNTAX", "decimal", line=3, column=16)

    def duplicate_function(self):
        self.finds("DUP-FUNCTION", r"line 1\b", line=16)

    def context_in_flat(self):
        self.finds("CONTEXT-MIXED", "context")

    def cut_mid_number(self):
        self.finds("TEXT-CUT", "no final newline", "do not add up to the total", "may be cut short", "add the newline")
        for command in "convert", "merge":
            self.assertEqual(self.exits(1, command, self.path, "--to", "text")[0], "")
        self.assertEqual(self.convert(self.path, "text", "--lossy"), self.path.read_bytes() + b"\n")

    def totals_zero(self):
        self.finds("TOTAL-ZERO", "total")

    def demangled_names(self):
        self.finds("NAME-DEMANGLED", "demangled")

    def wrapped_offset(self):
        self.survives()

    def count_above_32_bits(self):
        self.survives()

    def zero_record(self):
        self.survives()
        self.assertIn(b" 4: 0\n", self.convert(self.convert(self.path, "gcov2", "--lossy")))
        self.assertEqual(self.json("diff", self.path, CASES / "text/absent-record.prof", status=1)["differences"],
                         [{"what": "record", "function": "pick", "line": 4, "discriminator": 0, "a": "0", "b": None}])

    def absent_record(self):
        self.survives()

    def vtables(self):
        (site,) = self.json("show", self.path)["functions"][0]["vtables"]
        self.assertEqual([target["count"] for target in site["targets"]], ["60", "30"])
        self.assertEqual(self.rules(1, self.path, "--for", "llvm-21")["PORT-FEATURE"], "error")
        self.report(0, self.path, "--for", "llvm-22")

    def inlinee_for_md5(self):
        hashed = self.convert(self.path, "ext103", "--md5")
        for lossy in ([], ["--lossy"]):
            output, errors = self.exits(1, "convert", "-", "--to", "text", *lossy, stdin=hashed)
            self.assertEqual(output, "")
            self.assertRegex(errors, r"inlinee.*digit.*\[LOSS-UNWRITABLE\]")

    def create_llvm_prof(self):
        if self.path.suffix == ".prof":
            self.assertRegex(str(self.finds("NAME-ODD")), r"\\x[89a-f][0-9a-f]")
        else:
            self.assertLessEqual({"offset", "function"}, set(self.finds("FILE-TRUNCATED")))

    def raw_cut(self):
        found = self.finds("FILE-TRUNCATED", "count|line|discriminator|total|name|head")
        self.assertIn(found["offset"], range(150, 190))

    def ext_cut_last_byte(self):
        self.finds("SECTION-BOUNDS", "section", "433")

    def ext_zlib_cut(self):
        self.finds("SECTION-BOUNDS", "section", "433")
        if not cli.SANITIZED:
            limit = 64 << 20
            done = subprocess.run([support.SPROF42, "check", self.path], capture_output=True,
                                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))
            self.assertEqual(done.returncode, 1)

    def ext_no_functions(self):
        self.finds("PROFILE-EMPTY")
        self.assertEqual(self.rules(1, self.path, "--min-functions", 1)["GATE-FUNCTIONS"], "error")

    def ext_flags(self):
        errors = self.exits(1, "convert", self.path, "--to", "text")[1]
        for loss in ("partial", "flow-sensitive", "symbol list"):
            self.assertIn(loss, errors)
        self.assertTrue(self.convert(self.path, "text", "--lossy"))

    def ext_unknown_section(self):
        self.finds("SECTION-TYPE", r"\b33\b")
        self.exits(3, "convert", self.path, "--to", "text", "--lossy")

    def ext_undefined_flag(self):
        offset = self.finds("SECTION-FLAG", r"bit 32\b")["offset"]
        self.assertEqual(self.path.read_bytes()[offset - 8:offset + 8], bytes([32] + [0] * 11 + [1, 0, 0, 0]))

    def ext_v104(self):
        self.report(0, self.path, "--for", "llvm-23")
        self.assertEqual(self.rules(1, self.path, "--for", "llvm-22")["PORT-FORMAT"], "error")

    def ext_v105(self):
        self.finds("FILE-VERSION", r"\b105\b", "composite")
        self.assertEqual(self.result["version"], 105)
        self.assertNotRegex(self.exits(3, "check", self.path)[0], "corrupt|malformed|error")

    def gcov_empty(self):
        self.finds("PROFILE-EMPTY")
        self.assertEqual(self.result["functions"], 0)

    def gcov_407(self):
        self.assertEqual(self.convert(self.path), TICK)
        self.assertEqual(self.rules(1, self.path, "--for", "gcc-12")["PORT-FORMAT"], "error")

    def gcov_v1(self):
        self.assertEqual(self.convert(self.path), TICK)
        self.assertEqual(self.rules(1, self.path, "--for", "llvm-22")["PORT-FORMAT"], "error")

    def gcov_v2(self):
        self.assertEqual(self.convert(self.path), TICK)
        self.report(0, self.path, "--for", "gcc-12")

    def gcov_v3(self):
        self.report(0, self.path, "--for", "gcc-16")
        self.assertEqual(self.rules(1, self.path, "--for", "gcc-15")["PORT-FORMAT"], "error")

    def empty(self):
        self.finds("FILE-EMPTY", "empty")

    def gzip(self):
        self.finds("FILE-FORMAT", "gzip", "unpack")

    def lfs_pointer(self):
        self.finds("FILE-FORMAT", "Git LFS pointer")

    def instrumentation(self):
        self.finds("FILE-FORMAT", "instrumentation profile", "sample profile")

    def perf(self):
        self.finds("FILE-FORMAT", r"perf\.data", "llvm-profgen", "create_llvm_prof")

    def address_ranges(self):
        self.finds("FILE-FORMAT", "unsymboli[sz]ed address", "create_llvm_prof")

    def test_every_file_has_a_row(self):
        self.assertEqual({row["file"] for row in ROWS}, {str(path.relative_to(CASES)) for path in CASES.glob("*/*")})


for row in ROWS:
    setattr(Cases, "test_" + re.sub(r"\W", "_", row["file"]), lambda self, row=row: self.hold(row))

if __name__ == "__main__":
    support.main()
