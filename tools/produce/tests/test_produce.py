"""The command's side of `produce`: its options, and how it runs perf. A script stands in for perf."""
import os
import re
import unittest.mock

import cli
import support

PERF = """#!/bin/sh
printf '%s\\n' "$@" >> "$0.words"
/bin/cat "$0.$1"
"""


class Produce(cli.Case):
    def setUp(self) -> None:
        super().setUp()
        self.app, self.out = self.tmp / "app", self.tmp / "out"
        self.ok(cli.tool("gcc-12"), "-O2", "-g", "-Wl,--build-id=0x12ab12ab12ab12ab", "-xc", "-", "-o", self.app,
                stdin=b"int main(void) { return 0; }")
        offset = int(re.findall(r"(\w+) T main", self.ok("nm", self.app).decode())[0], 16)
        self.script = (f"7 PERF_RECORD_MMAP2 7/7: [0x50001000(0x1000) @ 0x1000 fe:00 1 0]: r-xp /srv/app\n"
                       f"    7 1000 cpu-clock: {0x50000000 + offset:x}\n")
        self.data = self.file("-a $(b).data", "PERFILE2")
        self.file("perf", PERF).chmod(0o755)
        self.file("perf.script", self.script)
        self.file("perf.buildid-list", "     /lib/without-id.so\n12ab12ab12ab12ab /srv/app\n")

    def produce(self, status: int, *words: support.Word, path: str = "", stdin: bytes = b"") -> str:
        with unittest.mock.patch.dict(os.environ, PATH=path or str(self.tmp)):
            return self.exits(status, "produce", "--binary", self.app, "-o", self.out, *words, stdin=stdin)[1]

    def test_perf_reads_perf_data_and_gets_its_path_as_one_word(self) -> None:
        self.assertIn("1 sample without branch records: 1 in the program", self.produce(0, self.data))
        self.assertEqual((self.tmp / "perf.words").read_text().splitlines()[:5],
                         ["buildid-list", f"--input={self.data}", "script", f"--input={self.data}", "-G"])

    def test_another_build_is_refused(self) -> None:
        self.file("perf.buildid-list", "34cd /srv/app\n")
        self.assertIn("its build id is 34cd", self.produce(2, self.data))

    def test_nothing_is_written_if_perf_fails_or_is_missing(self) -> None:
        self.assertIn("perf cannot be run", self.produce(2, self.data, path="/nonexistent"))
        self.file("perf", PERF + '[ "$1" != script ]')
        self.assertIn("perf script failed", self.produce(2, self.data))
        self.assertFalse(self.out.exists())

    def test_perf_is_stopped_at_a_bad_line(self) -> None:
        self.file("perf", PERF + '[ "$1" != script ] || exec /usr/bin/yes nonsense')
        self.assertIn(":3: found 'nonsense'", self.produce(2, self.data))

    def test_standard_input_takes_only_text(self) -> None:
        self.produce(0, "-", stdin=self.script.encode())
        self.assertIn("standard input: found perf.data in a pipe", self.produce(2, "-", stdin=b"PERFILE2"))

    def test_the_recording_is_never_replaced(self) -> None:
        self.produce(2, self.data, "-o", self.data)
        self.assertEqual(self.data.read_text(), "PERFILE2")

    def test_wrong_usage(self) -> None:
        self.assertIn("at least one RECORDING", self.produce(2))
        self.assertIn("give one --binary", self.produce(2, self.data, "--binary", self.app))
        self.assertIn("virtual", self.produce(2, self.data, "--addresses", "other"))
        self.assertIn("No such file", self.produce(2, self.tmp / "absent"))
        self.assertIn("Is a directory", self.produce(2, self.tmp))
        self.assertIn("expected --binary", self.exits(2, "produce", self.data)[1])


if __name__ == "__main__":
    support.main()
