"""The command's side of `produce`: its options, and how it runs perf. A script stands in for perf."""
import os
import re
import subprocess
import tempfile
import unittest.mock
from pathlib import Path

import cli
import support

PERF = """#!/bin/sh
printf '%s\\n' "$@" >> "$0.words"
/bin/cat "$0.$1"
"""


class Produce(cli.Case):
    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(prefix="sprof42-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.app = Path(folder.name) / "app"
        subprocess.run([cli.tool("gcc-12"), "-O2", "-g", "-Wl,--build-id=0x12ab12ab12ab12ab", "-xc", "-", "-o",
                        cls.app], input=b"int main(void) { return 0; }", check=True)
        cls.main = int(re.findall(r"(\w+) T main", support.run("nm", cls.app).stdout.decode())[0], 16)

    def setUp(self) -> None:
        super().setUp()
        self.out = self.tmp / "out"
        self.script = (f"7 PERF_RECORD_MMAP2 7/7: [0x50001000(0x1000) @ 0x1000 fe:00 1 0]: r-xp /srv/app\n"
                       f"    7 1000 cpu-clock: {0x50000000 + self.main:x}\n")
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

    def test_progress_says_which_recording_is_being_read(self) -> None:
        recording, fifo = self.file("text", self.script * 20000), self.tmp / "fifo"
        os.mkfifo(fifo)
        # The work is long because its second input comes late.
        with subprocess.Popen(["sh", "-c", 'exec >"$0"; sleep 0.7; cat "$1"', fifo, recording]):
            output = cli.on_terminal("produce", "--binary", self.app, "-o", self.out, recording, fifo)[1]
        self.assertRegex(output, rb"\[2/2\] [^\r]*fifo: \d+ MiB")

    def test_another_build_is_refused(self) -> None:
        self.file("perf.buildid-list", "34cd /srv/app\n")
        self.assertIn("its build id is 34cd", self.produce(2, self.data))

    def test_only_lines_that_start_with_an_id_list_a_build(self) -> None:
        self.file("perf.buildid-list", "     /srv/app\n34cd:/srv/app\n56 /lib/c.so\n78   /srv/app\n9a /lib/m.so\n")
        self.assertIn("its build id is 78,", self.produce(2, self.data))

    def test_perf_reads_a_folder_with_its_data(self) -> None:
        self.file("data", "")
        self.assertIn("1 in the program", self.produce(0, self.tmp))

    def test_the_program_goes_by_the_name_of_a_link_and_by_its_own(self) -> None:
        link = self.tmp / "link"
        link.symlink_to(self.app)
        for script in self.script, self.script.replace("/srv/app", "/srv/link"):
            self.exits(0, "produce", "--binary", link, "-", "-o", self.out, stdin=script.encode())

    def test_the_debug_file_may_lie_in_another_folder(self) -> None:
        (self.tmp / "debug").mkdir()
        self.ok("objcopy", "--only-keep-debug", self.app, self.tmp / "debug/app.debug")
        self.ok("objcopy", "-g", f"--add-gnu-debuglink={self.tmp}/debug/app.debug", self.app, self.tmp / "app")
        words = ("produce", "--binary", self.tmp / "app", self.tmp / "perf.script", "-o", self.out)
        self.assertIn("--debug-dir", self.exits(3, *words)[1])
        self.exits(0, *words, "--debug-dir", self.tmp / "debug")

    def test_it_says_where_the_samples_went_and_what_it_wrote(self) -> None:
        ranges = f"2\n{self.main:x}-{self.main + 2:x}:5\n900000-900001:2\n0\n".encode()
        self.assertEqual(self.produce(0, "-", "--addresses", "virtual", "--to", "text", stdin=ranges),
                         "sprof42: 7 ranges: 5 in the program, 2 elsewhere, 0 without a location\n"
                         "sprof42: wrote a line profile of 1 function as text\n")

    def test_the_first_bad_recording_stops_it(self) -> None:
        self.assertNotIn("second", self.produce(2, self.tmp / "first", self.tmp / "second", self.data))

    def test_nothing_is_written_if_perf_fails_or_is_missing(self) -> None:
        self.assertIn("perf cannot be run", self.produce(2, self.data, path="/nonexistent"))
        self.file("perf", PERF + '[ "$1" != script ]')
        self.assertIn("perf script failed", self.produce(2, self.data))
        self.file("perf", PERF + '[ "$1" = script ]')
        self.assertIn("perf buildid-list failed", self.produce(2, self.data))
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
