"""Reading from and writing to files, pipes, devices and terminals."""
import fcntl
import json
import os
import resource
import signal
import stat
import subprocess

import cli
import support
from cli import CASES, CLEAN, EXAMPLE
from support import SPROF42

LARGE = "".join(f"f{n:05}:1:0\n 1: 1\n" for n in range(8000)).encode()


def full_pipe():
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    return reader, writer


class Input(cli.Case):
    def while_changing(self, change, *words):
        """Runs a command on a file with many findings, and changes the file once the first has come."""
        path = self.file("changing", "".join(f"f{n}:2:0\n 1: 1\n 1: 1\n" for n in range(20000)))
        words = [SPROF42, *words, path, "--max-repeats", "99999"]
        with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0) as process:
            output = process.stdout.read(1)
            change(path)
            output += process.stdout.read()
        self.assertEqual(process.returncode, 2)
        return output.decode()

    def test_a_file_that_changes_while_it_is_read_is_named(self):
        changes = (lambda path: os.truncate(path, 0), lambda path: os.truncate(path, 200000),
                   lambda path: os.truncate(path, path.stat().st_size - 1), lambda path: path.write_bytes(LARGE * 9))
        for change in changes:
            for command in ("show", "info"):
                output = self.while_changing(change, command)
                self.assertRegex(output, "cannot read .*changing: the file shrank or changed while it was read\n$")
                self.assertNotIn("error", output)

    def test_the_report_on_other_files_survives_one_that_shrinks(self):
        output = self.while_changing(lambda path: os.truncate(path, 0), "check", "--report", "json", CLEAN)
        clean, changed = json.loads(output)["files"]
        self.assertEqual((clean["verdict"], changed["verdict"]), ("conforms", "unreadable"))
        self.assertIn("shrank", changed["error"])

    def test_a_mapped_file_and_a_pipe_agree(self):
        content = LARGE.replace(b"f", b"f" * 600)  # so that pages are released while it is read
        self.assertTrue(self.ok(SPROF42, "convert", self.file("large", content), "--to", "text") == content)
        self.assertTrue(self.convert(content) == content)

    def test_standard_input_starts_where_it_stands(self):
        with open(self.file("large", b"junk" + LARGE), "rb", buffering=0) as source:
            source.seek(4)
            self.assertEqual(subprocess.check_output([SPROF42, "convert", "-", "--to", "text"], stdin=source), LARGE)


class Output(cli.Case):
    def write(self, path, status=0):
        return self.exits(status, "convert", "-", "--to", "text", "-o", path, stdin=EXAMPLE)

    def assert_only(self, path, content):
        self.assertEqual(list(self.tmp.iterdir()), [path])
        self.assertEqual(path.read_bytes(), content)

    def test_in_place(self):
        path = self.file("x" * 255, LARGE)
        self.exits(0, "merge", path, path, "--to", "text", "-o", path)
        self.assert_only(path, LARGE.replace(b":1:", b":2:").replace(b": 1", b": 2"))

    def test_no_output_replaces_another_kind_of_input(self):
        profile, names = self.file("p.afdo", self.convert(EXAMPLE, "ext103")), self.file("names", "main\n")
        inputs, link = self.file("inputs", f"{profile}\n"), self.tmp / "link"
        link.symlink_to(profile)
        baseline = self.file("known.txt", "")
        conform = ("conform", "--reader", "true {in}", "--only", "raw102/minimal", "--baseline", baseline)
        self.exits(0, *conform, "--update-baseline")
        copy = "cp {in} {out}"
        for path, *words in ((profile, "dump", profile), (link, "dump", profile), (profile, "dump", link),
                             (names, "convert", profile, "--to=ext103", "--symbol-list", names),
                             (inputs, "merge", "--to=text", "--input-files", inputs),
                             (baseline, *conform, "--report=junit"),
                             (profile, "compat", "--old", copy, "--new", copy, "--generated=0", "--only=*p.afdo",
                              profile, "--report=json")):
            before = path.read_bytes()
            self.assertIn("which this command reads", self.exits(2, *words, "-o", path)[1])
            self.assertEqual(path.read_bytes(), before)
        self.exits(0, "merge", "--to=text", "--input-files", inputs, "-o", link)
        self.assertEqual(profile.read_bytes(), EXAMPLE)

    def test_a_failed_write_keeps_the_input_that_it_would_replace(self):
        for content in (EXAMPLE, LARGE):  # one fails on closing, the other while writing
            path = self.file("profile", content)
            for command in ("convert", "merge"):
                done = subprocess.run([SPROF42, command, path, "--to", "raw103", "-o", path], capture_output=True,
                                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)))
                self.assertEqual(done.returncode, 2)
                self.assertIn(b"File too large", done.stderr)
                self.assert_only(path, content)

    def test_a_refusal_keeps_the_old_file(self):
        path = self.file("old", b"old")
        self.exits(1, "convert", CASES / "binary/ext-flags.afdo", "--to", "text", "-o", path)
        self.assert_only(path, b"old")

    def test_a_signal_keeps_the_old_file(self):
        names = "INT TERM HUP USR1 USR2 ALRM VTALRM PROF IO PWR SYS TRAP RTMIN RTMAX KILL"
        for number in (getattr(signal, f"SIG{name}") for name in names.split()):
            # With its errors going to a full pipe, it stalls on refusing a loss, the output already open.
            path = self.file("old", b"old")
            reader, writer = full_pipe()
            words = [SPROF42, "convert", CASES / "text/vtables.prof", "--to", "raw103", "-o", path]
            with subprocess.Popen(words, stderr=writer, preexec_fn=cli.default_signals) as process:
                while len(os.listdir(self.tmp)) < 2 and process.poll() is None:
                    os.sched_yield()
                process.send_signal(number)
            os.close(reader)
            os.close(writer)
            self.assertEqual((process.returncode, path.read_bytes()), (-number, b"old"))
            if number != signal.SIGKILL:
                self.assert_only(path, b"old")

    def in_container(self, script, *arguments):
        """Runs a shell script in a mount namespace of its own, with $0 as the command."""
        if support.run(cli.tool("unshare"), "-rm", "true").returncode:
            self.skipTest("mount namespaces are not allowed here")
        return support.run("unshare", "-rm", "sh", "-ec", 'cd "$1"; export TMPDIR=$1; shift;' + script,
                           SPROF42, self.tmp, *arguments, stdin=LARGE)

    def test_a_bind_mounted_file_is_overwritten(self):
        (self.tmp / "folder").mkdir()
        self.file("folder/out", b"")
        for folder_mode in ("rw", "ro"):
            for old in (b"old", LARGE * 2):
                host = self.file("host", old)
                done = self.in_container('mount -o "bind,$1" folder folder; mount --bind host folder/out;'
                                         '"$0" convert - --to text -o folder/out', folder_mode)
                self.assertEqual((done.returncode, done.stderr), (0, b""))
                self.assertTrue(host.read_bytes() == LARGE)
                self.assertCountEqual([path.name for path in self.tmp.rglob("*")], ["folder", "out", "host"])

    def test_a_bind_mounted_file_on_a_full_disk_stays_whole(self):
        (self.tmp / "disk").mkdir()
        self.file("out", b"")
        done = self.in_container('mount -t tmpfs -o size=16k none disk; echo old >disk/host;'
                                 'mount --bind disk/host out; "$0" convert - --to text -o out || cat out')
        self.assertEqual(done.stderr, b"sprof42: cannot write out: No space left on device\n")
        self.assertEqual(done.stdout, b"old\n")
        self.assertCountEqual(os.listdir(self.tmp), ["disk", "out"])

    def test_a_full_device_is_reported_by_every_subcommand(self):
        for words in (["check", CLEAN], ["show", CLEAN], ["info", CLEAN], ["rules"], ["probe", "decode", "2"],
                      ["diff", CLEAN, CLEAN, "--json"], ["convert", CLEAN, "--to", "text"]):
            with open("/dev/full", "wb") as full:
                done = subprocess.run([SPROF42, *words], stdout=full, stderr=subprocess.PIPE)
            self.assertEqual((done.returncode, done.stderr.count(b"cannot write")), (2, 1), words)

    def test_warnings_stay_out_of_the_output_when_standard_error_is_closed(self):
        path, flagged = self.tmp / "out", CASES / "binary/ext-flags.afdo"
        self.ok("sh", "-c", '"$@" 2>&-', "sh", SPROF42, "convert", flagged, "--to=text", "--lossy", "-o", path)
        self.assert_only(path, self.convert(flagged, "text", "--lossy"))

    def test_a_fifo_is_written_and_not_replaced(self):
        os.mkfifo(self.tmp / "fifo")
        with open(os.open(self.tmp / "fifo", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
            self.write(self.tmp / "fifo")
            self.assertEqual(reader.read(), EXAMPLE)
        self.assertTrue((self.tmp / "fifo").is_fifo())

    def test_dev_stdout_is_the_descriptor(self):
        self.assertEqual(self.write("/dev/stdout")[0], EXAMPLE.decode())
        path = self.file("log", b"# before\n")
        with open(path, "ab") as log:
            subprocess.run([SPROF42, "convert", "-", "--to=text", "-o/dev/stdout"], input=EXAMPLE, stdout=log)
        self.assert_only(path, b"# before\n" + EXAMPLE)

    def test_links_are_followed_and_kept(self):
        (self.tmp / "folder").mkdir()
        link = self.tmp / "link"
        link.symlink_to("folder/next")
        (self.tmp / "folder/next").symlink_to("target")
        for _ in ("dangling", "existing"):
            self.write(link)
            self.assertTrue(link.is_symlink())
            self.assertEqual((self.tmp / "folder/target").read_bytes(), EXAMPLE)

    def test_modes(self):
        self.addCleanup(os.umask, os.umask(0o027))
        path = self.tmp / "new"
        self.write(path)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o640)
        path.chmod(0o604)
        self.write(path)
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o604)

    def test_a_read_only_file_is_replaced_only_by_who_may_write_it(self):
        path = self.file("old", b"old")
        path.chmod(0o444)
        privileged = os.access(path, os.W_OK)
        self.write(path, 0 if privileged else 2)
        self.assert_only(path, EXAMPLE if privileged else b"old")

    def test_impossible_places(self):
        (self.tmp / "loop").symlink_to("loop")
        for path, cause in ((self.tmp, "Is a directory"), (self.tmp / "no/file", "No such file"),
                            (self.tmp / "loop", "symbolic links"), ("", "No such file")):
            self.assertIn(cause, self.write(path, 2)[1])


class Terminal(cli.Case):
    def test_binary_is_refused(self):
        for options in ([], ["-o", "-"], ["-o", "/dev/stdout"]):
            status, output = cli.on_terminal("convert", CLEAN, "--to", "raw103", *options)
            self.assertEqual(status, 2)
            self.assertRegex(output, rb"^sprof42: .*terminal; use -o FILE\n$")

    def test_names_are_escaped_there_and_kept_in_a_piped_profile(self):
        path = self.file("p", b"a\x1b[2Jb:1:0\n 1: 1 c\x9bd:1\n")
        for words in (["show", path], ["convert", path, "--to", "text"]):
            output = cli.on_terminal(*words)[1]
            self.assertNotRegex(output, b"[\x1b\x9b]")
            self.assertRegex(output, rb"(?s)a\\x1b\[2Jb.*\n +1: 1.* c\\x9bd:1\n")
            self.assertEqual(b"a\x1b[2Jb" in self.ok(SPROF42, *words), words[0] == "convert")

    def test_long_work_shows_progress_and_erases_it(self):
        large, fifo = self.file("large", LARGE * 20), self.tmp / "fifo"
        os.mkfifo(fifo)
        # The work is long because its second input comes late.
        with subprocess.Popen(["sh", "-c", 'exec >"$0"; sleep 0.7; cat "$1"', fifo, large]):
            output = cli.on_terminal("check", "--jobs", 1, "--ignore", "invalid,non-canonical", large, fifo)[1]
        self.assertRegex(output, rb"\r\x1b\[K\[2/2\] [^\r]*fifo: \d+%\r\x1b\[K[^\r]*fifo: nonconforming")


if __name__ == "__main__":
    support.main()
