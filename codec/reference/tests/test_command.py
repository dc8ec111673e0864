"""The command `raw102`, against the vectors, the golden files and the conformance runner."""
import csv
import shlex

import support
from support import ROOT

RAW102 = support.BUILD / "bin" / "raw102"
SOURCES = ROOT / "codec" / "reference"
VECTORS = ROOT / "conformance" / "vectors"
GOLDEN = ROOT / "golden"
EXAMPLE = GOLDEN / "sprof42" / "example.raw102"
MAGIC = bytes.fromhex("ffe5d0b1f4c994a853")
STATUS = {"malformed": 1, "invalid": 1, "unsupported": 3}


def vectors():
    return list(csv.DictReader((VECTORS / "manifest.tsv").read_text().splitlines()[1:], delimiter="\t"))


class Command(support.Case):
    def rewrite(self, path):
        self.ok(RAW102, path, self.tmp / "out")
        return (self.tmp / "out").read_bytes()

    def conform(self, role, *words):
        subject = shlex.quote(str(RAW102)) + " {in} {out}"
        report = self.ok(support.SPROF42, "conform", role, subject, "--strict", "--max-memory", "none",
                         "--timeout", 60, *words)
        self.assertRegex(report.decode(), r"passes \(suite \d+\): \d{3,} passed, 0 failed")

    def test_it_passes_the_suite_as_a_reader(self):
        self.conform("--reader", "--formats", "raw102")

    def test_it_passes_the_suite_as_a_writer(self):
        self.conform("--writer", "--feed", "raw102")

    def test_each_vector_gets_its_verdict_rule_and_offset(self):
        rows = [row for row in vectors() if row["format"] == "raw102"]
        self.assertGreater(len(rows), 100)
        for row in rows:
            with self.subTest(row["id"]):
                done = support.run(RAW102, VECTORS / row["file"], self.tmp / "out")
                self.assertEqual(done.returncode, STATUS.get(row["class"], 0), done.stderr)
                # Only a codec that knows the other versions can tell a wrong label from damage.
                if done.returncode and row["rule"] != "FILE-MISLABELLED":
                    self.assertRegex(done.stderr.decode(), rf":{row['place']}: .* \[{row['rule']}\]\n$")

    def test_a_file_of_another_format_is_never_passed_and_a_good_one_never_blamed(self):
        tried = set()
        for row in vectors():
            content = (VECTORS / row["file"]).read_bytes()
            # Of another binary format it reads only the magic and the version, so one file stands for its like.
            kind = content[:11] if b"\0" in content else content, STATUS.get(row["class"])
            if row["format"] != "raw102" and kind not in tried:
                tried.add(kind)
                status = support.run(RAW102, VECTORS / row["file"], self.tmp / "out").returncode
                self.assertIn(status, {3, STATUS.get(row["class"], 3)}, row["id"])

    def test_golden_files_come_back_canonical(self):
        for name in "example", "classic", "names", "summed":
            canonical = GOLDEN / "sprof42" / f"{name}.raw102"
            self.assertEqual(self.rewrite(canonical), canonical.read_bytes())
        for name in "example", "classic", "summed":
            self.assertEqual(self.rewrite(GOLDEN / "llvm-3.8" / f"{name}.raw102"),
                             (GOLDEN / "sprof42" / f"{name}.raw102").read_bytes())

    def test_it_reads_a_pipe(self):
        self.assertEqual(self.ok(RAW102, "/dev/stdin", "/dev/stdout", stdin=EXAMPLE.read_bytes()),
                         EXAMPLE.read_bytes())

    def test_a_refused_file_leaves_the_output_alone(self):
        cut, huge, out = self.tmp / "cut", self.tmp / "huge", self.tmp / "out"
        cut.write_bytes(EXAMPLE.read_bytes()[:-1])
        with huge.open("wb") as sparse:
            sparse.truncate(2**32 + 1)
        out.write_bytes(b"precious")
        for path, status, rule in (cut, 1, b"[FILE-TRUNCATED]"), (huge, 3, b"[LIMIT-INPUT]"):
            done = support.run(RAW102, path, out)
            self.assertEqual((done.returncode, done.stderr.split()[-1]), (status, rule))
        self.assertEqual(out.read_bytes(), b"precious")

    def test_usage_and_file_errors_are_exit_2(self):
        for words, said in [([], "usage"), ([self.tmp / "absent", self.tmp / "out"], "No such file"),
                            ([self.tmp, self.tmp / "out"], "Is a directory"),
                            ([EXAMPLE, self.tmp], "Is a directory"), ([EXAMPLE, "/dev/full"], "No space")]:
            done = support.run(RAW102, *words)
            self.assertEqual(done.returncode, 2, words)
            self.assertIn(said, done.stderr.decode())

    def test_only_what_may_be_text_or_gcc_is_spared_a_verdict(self):
        for content, status in [(b"adcg", 3), (b"gcda", 3), (b"adc", 1), (b"f:1:0\n", 3), (b"f\n", 1), (b"f:\0", 1),
                                (MAGIC + b"\x66:", 1)]:
            (self.tmp / "in").write_bytes(content)
            self.assertEqual(support.run(RAW102, self.tmp / "in", self.tmp / "out").returncode, status, content)

    def test_a_long_file_comes_back_whole_and_no_failed_write_is_missed(self):
        for size in 4096, 4097, 8193, 50000:  # some end just as a buffer is flushed
            content = MAGIC + b"\x66\x01" + b"n" * (size - 17) + bytes(6)
            self.assertEqual(self.ok(RAW102, "/dev/stdin", "/dev/stdout", stdin=content), content)
            self.assertEqual(support.run(RAW102, "/dev/stdin", "/dev/full", stdin=content).returncode, 2)

    def test_an_input_that_does_not_fit_in_memory_gets_no_verdict(self):
        if support.is_sanitized(RAW102):
            self.skipTest("a sanitizer cannot run under a memory limit")
        with open(self.tmp / "large", "wb") as large:
            large.truncate(128 << 20)
        (self.tmp / "dense").write_bytes(MAGIC + b"\x66\x01f\0" + bytes(5 * 300000))  # each takes 64 bytes
        for name, said in ("large", b"Cannot allocate memory"), ("dense", b"out of memory [no verdict]"):
            done = support.run("prlimit", f"--as={16 << 20}", RAW102, self.tmp / name, self.tmp / "out")
            self.assertEqual(done.returncode, 3)
            self.assertIn(said, done.stderr)

    def test_it_builds_alone_and_stays_small(self):
        self.ok("cc", "-std=c11", *SOURCES.glob("*.c"), "-o", self.tmp / "raw102")
        self.assertEqual(self.ok(self.tmp / "raw102", EXAMPLE, "/dev/stdout"), EXAMPLE.read_bytes())
        lines = [line for path in SOURCES.glob("*.[ch]") for line in path.read_text().splitlines()]
        self.assertLessEqual(len(lines), 700)
        self.assertEqual({line for line in lines if line.startswith('#include "')}, {'#include "raw102.h"'})


support.main()
