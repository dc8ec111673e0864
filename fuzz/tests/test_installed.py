"""The installed sprof42-campaign, on readers that are not ours."""
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import support

READERS = support.ROOT / "fuzz" / "tests" / "readers"
EXAMPLE = support.ROOT / "fuzz" / "example" / "reader.c"


def bugs_in(report, source):
    """For each finding, the name that marks its line in the source."""
    lines = source.read_text().splitlines()
    places = re.findall(rf"^\S+: .*{re.escape(source.name)}:(\d+)", report, re.MULTILINE)
    return sorted(re.search(r"/[*/] ([A-Z]+)|$", lines[int(line) - 1])[1] or line for line in places)


class InstalledTest(support.Case):
    @classmethod
    def setUpClass(cls):
        if not all(map(shutil.which, ["clang", "afl-clang-fast", "afl-fuzz"])):
            raise unittest.SkipTest("clang or AFL++ is missing; `ci/install fuzz` installs them")
        folder = tempfile.TemporaryDirectory(prefix="sprof42 test-")
        cls.addClassCleanup(folder.cleanup)
        cls.prefix = Path(folder.name)
        subprocess.run(["cmake", "--install", support.BUILD, "--prefix", cls.prefix], check=True, capture_output=True)

    def campaign(self, *words, status, until=None):
        """Returns its output. With `until` it is interrupted once it has announced all of those patterns."""
        command = [self.prefix / "bin" / "sprof42-campaign", "--jobs", "1", "--shrink-time", "1", *words]
        with tempfile.TemporaryFile("w+") as output, subprocess.Popen(command, cwd=self.tmp, stdout=output, text=True,
                                                                      stderr=subprocess.PIPE) as process:
            said = ""
            for line in process.stderr:
                said += line
                if until and all(re.search(f"FOUND .*{pattern}", said) for pattern in until):
                    process.send_signal(signal.SIGINT)
            process.wait()
            output.seek(0)
            report = output.read()
        self.assertEqual(process.returncode, status, said + report)
        return report if status < 2 else said

    def compile(self, *words):
        self.ok(*words, "-o", self.tmp / "fuzzer")

    def test_five_bugs_are_five_findings(self):
        source = Path(shutil.copy(READERS / "five.c", self.tmp))
        report = self.campaign("five.c", "--formats", "ext103", "--replay-all", "--", "-lz", status=1)
        self.assertEqual(bugs_in(report, source), ["CUTOFF", "MEAN", "NAME"])
        report = self.campaign("five.c", "--time", "400", status=1, until=["read_symbols", "read_body"])
        self.assertEqual(bugs_in(report, source), ["CUTOFF", "MEAN", "NAME", "SYMBOL", "TARGET"])
        self.assertIn("open findings: 5", report)

        finding = next(part for part in report.split("\n\n") if " in read_name " in part)
        self.assertRegex(finding, r"\n +read_body \S+five.c:\d+\n")
        self.assertIn("breaks NAME-INDEX", finding)
        replay = shlex.split(re.search(r"smallest input \(\d+ bytes\): (.*)", finding)[1])
        self.assertEqual((self.tmp / re.search("listing: (.*)", finding)[1]).read_bytes(),
                         support.sprof42("dump", replay[-1]).stdout)
        done = support.run(*replay)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, rb"in read_name \S+five.c:\d+")

        source.write_text("#define MEND_NAME\n" + source.read_text())
        report = self.campaign("--coverage", "page", status=1)
        self.assertEqual(bugs_in(report, source), ["CUTOFF", "MEAN", "SYMBOL", "TARGET"])
        self.assertRegex((self.tmp / "page" / "index.html").read_text(), r"five.c</a>.*\((9\d|100)\.\d%\)")
        self.assertEqual(support.run(*replay).returncode, 0)

    def test_a_reader_in_cpp_that_fails_on_most_inputs(self):
        (self.tmp / "endless").write_bytes(bytes.fromhex("ffe5d0b1f4c994a85367 0000000000 ffffffffffffffff01"))
        report = self.campaign(READERS / "seven.cpp", "--formats", "raw103", "--time", "400", "--timeout", "1",
                               "--seeds", "endless", status=1, until=["timeout", "leak", "add_total", "add_records"])
        # Memory that was freed is reported where it is used, which no name marks.
        self.assertEqual(bugs_in(report, READERS / "seven.cpp")[1:], ["LEAK", "LINE", "MAGIC", "THROW", "TWICE"])
        self.assertIn("also shows as heap-use-after-free", report)
        self.assertIn("open findings: 7", report)

    def test_a_libfuzzer_program_gets_the_mutator(self):
        """No seed has so many names, and libFuzzer's own mutations break the checksum."""
        (self.tmp / "deep.c").write_text(EXAMPLE.read_text().replace("names[100]", "names[300]"))
        self.compile("clang", "-g", "-O1", "-fsanitize=address,fuzzer", self.tmp / "deep.c", "-lz")
        self.campaign("./fuzzer", "--formats", "ext103", "--replay-all", status=0)
        report = self.campaign("./fuzzer", "--time", "400", status=1, until=["read_names"])
        self.assertIn("open findings: 1", report)
        self.assertIn("built already", self.campaign("./fuzzer", "--sanitizer", "memory", status=2))

    def test_an_afl_program_without_a_sanitizer(self):
        self.compile("afl-clang-fast", "-g", "-DBUG", "-fsanitize=fuzzer", READERS / "toy.c")
        report = self.campaign("./fuzzer", "--formats", "raw104", "--time", "400", status=1, until=["abort"])
        self.assertRegex(report, r"fuzzer: abort in store_past_the_end at \S+toy.c:\d+\n")
        self.assertIn("smallest input (1 bytes)", report)

    def test_memory_sanitizer_reports_the_reader_and_not_zlib_or_the_mutator(self):
        sound = self.tmp / "sound.c"
        sound.write_text(EXAMPLE.read_text().replace("found != count", "found != count || count > 100")
                         .replace("static uint8_t plain[1 << 16]", "uint8_t plain[1 << 14]"))
        words = ["--formats", "ext103", "--sanitizer", "memory", "--time", "2"]
        self.campaign(sound, *words, status=0)
        sound.write_text(sound.read_text().replace("plain + inflated)", "plain + inflated + 1)"))
        self.assertIn("use-of-uninitialized-value in read_names", self.campaign(sound, *words, status=1))

    def test_what_cannot_be_fuzzed_never_passes(self):
        (self.tmp / "deaf.c").write_text("int LLVMFuzzerTestOneInput(const char *data, long size) { return 0; }\n")
        for words, message in [([], "no harness is named"), (["absent.c"], "is not a file"),
                               ([shutil.which("true")], "neither libFuzzer nor AFL++"), ([EXAMPLE], "-- -lz"),
                               (["deaf.c", "--formats", "raw104"], "takes the same path"),
                               (["--reader", "false {in}"], "accepts the simplest vector of no format")]:
            with self.subTest(message):
                self.assertIn(message, self.campaign(*words, status=2))

    def test_a_command_is_compared_and_has_the_same_report(self):
        words = ["--formats", "raw103", "--time", "2", "--seed", "1"]
        self.campaign("--reader", f"'{support.SPROF42}' check {{in}}", *words, status=0)
        done = support.run(self.prefix / "share" / "sprof42" / "fuzz" / "differential", "--reader", "true {in}", *words,
                           "--jobs", "1", "--shrink-time", "1", "--work", self.tmp / "sprof42-work")
        self.assertEqual(done.returncode, 1, done.stderr)
        titles = [sorted(re.findall(r"(?m)^true: [A-Z-]+ accepts .*", report))
                  for report in [done.stdout.decode(), self.campaign("--report", status=1)]]
        self.assertTrue(titles[0])
        self.assertEqual(*titles)


if __name__ == "__main__":
    support.main()
