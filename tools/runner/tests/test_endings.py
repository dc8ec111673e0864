"""What a subject is given, and how its end is told."""
import os
import re
import resource
import signal
import subprocess
from unittest import mock

import support
from fixtures import command
from scripted import KILLED, OBEY, ScriptedCase, Vector


def died(number):
    return f"crash: died of signal {number:d} ({signal.strsignal(number)})"


class Endings(ScriptedCase):
    def assert_told(self, told, *options, subject="sh {in}"):
        """Each script must give its message."""
        self.vectors({f"text/{number:02}": Vector(script) for number, script in enumerate(told)})
        self.assertEqual(dict(zip(told, self.results(1, "--reader", subject, *options).values())), told)

    def test_a_shell_passes_on_only_the_signals_of_faults(self):
        faults = signal.SIGILL, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGSEGV
        self.assert_told({"exit 0": "pass", KILLED: died(signal.SIGKILL),
                          **{f"exit {128 + number}": died(number) for number in faults},
                          **{f"exit {status}": f"rejected: exit {status}" for status in (1, 6, 127, 128, 137, 255)}})

    def test_the_status_for_declining_is_no_signal(self):
        self.assert_told({"exit 134": "unsupported: exit 134", "exit 139": died(signal.SIGSEGV)},
                         "--unsupported-exit", 134)

    def test_the_first_line_is_quoted_without_the_scratch_folder(self):
        self.assert_told({f"{script}; exit 1": "rejected: exit 1" + said for script, said in {
            r"printf '\r\n\none\r\ntwo\n'": ": one",
            "printf x >&2; echo y": ": xy",
            "echo": "",
            'echo "from $0 to $1."': ": from in.prof to out.prof.",
            "printf %03000d 0": ": " + "0" * 200,
        }.items()}, subject=OBEY)

    def test_a_sanitizer_turns_only_a_refusal_into_a_crash(self):
        address, memory = "ERROR: AddressSanitizer: x", "WARNING: MemorySanitizer: y"
        self.assert_told({f"echo reading; echo ==1=={address}; exit 1": f"crash: exit 1: {address}",
                          f"echo ==1=={memory}; exit 77": f"crash: exit 77: {memory}",
                          f"echo {address}": "pass", f"echo {address}; exit 9": f"unsupported: exit 9: {address}"},
                         "--unsupported-exit", 9)

    def test_output_may_reach_its_limit_but_not_pass_it(self):
        flood, whole = "flood: wrote more than 20 bytes (--max-output)", r'printf "f:1:1\n 1: %09d\n" 1 >"$1"'
        self.assert_told({whole: "pass", whole.replace("9", "10"): flood,
                          f"{whole}; printf %020d 0": "pass", f"{whole}; printf %021d 0": flood,
                          'printf %099d 0 >"$TMPDIR/other"': flood}, "--max-output", 20, subject=OBEY)

    def test_a_hang_names_its_limit(self):
        self.assert_told({"exec sleep 60": "hang: still ran after 0.001 s (--timeout)"}, "--timeout", "0.001")

    def test_only_a_simplest_input_hints_at_the_memory_limit(self):
        self.vectors({"text/minimal": Vector(KILLED), "text/other": Vector(KILLED), "raw102/minimal": Vector("exit 1")})
        for limit, hint in ("none", ""), ("1G", "; a sanitizer build needs --max-memory none"):
            self.assertEqual(self.results(1, "--reader", "sh {in}", "--max-memory", limit),
                             {"text/minimal": died(9) + hint, "text/other": died(9),
                              "raw102/minimal": "not-implemented: exit 1"})

    def test_status_127_on_a_simplest_input_is_a_missing_program_unless_it_declines(self):
        self.vectors({"text/minimal": Vector(), "raw102/minimal": Vector("exit 127")})
        self.assertEqual(self.runner(2, "conform", "--reader", "sh {in}"),
                         "sprof42: sh could not find or load a program: exit 127\n")
        self.runner(0, "conform", "--reader", "sh {in}", "--unsupported-exit", 127)


class Surroundings(ScriptedCase):
    def test_default_limits_grow_with_the_input(self):
        script = f"exec cat /proc/self/limits >{command(self.tmp / 'limits')}\n".ljust(1000)
        self.vectors({"text/a": Vector(script)})
        self.ok(support.SPROF42, "conform", "--suite", self.suite, "--reader", "sh {in}", "--timeout", 60)
        for name, kind, wanted in [("data", resource.RLIMIT_DATA, 2**31 + 256000),
                                   ("file", resource.RLIMIT_FSIZE, 2**24 + 256000 + 1)]:  # one more shows a flood
            ours = resource.getrlimit(kind)[0] % 2**64
            found = re.search(rf"Max {name} size +(\d+)", (self.tmp / "limits").read_text())
            self.assertEqual(int(found[1]), min(wanted, ours))

    def test_each_run_has_an_empty_private_folder_and_no_standard_input(self):
        script = ('cd "$TMPDIR" && [ "$(echo *)" = "in.prof log" ] && ! read line && '
                  'mkdir -p a/b && : >a/b/c && chmod 0 a/b && chmod 500 a')
        self.vectors({"text/a": Vector(script), "text/b": Vector(script)})
        (self.tmp / "scratch").mkdir()
        with mock.patch.dict(os.environ, TMPDIR=str(self.tmp / "scratch")):
            self.ok(support.SPROF42, "conform", "--suite", self.suite, "--reader", "sh {in}", "-j", 1,
                    "--timeout", 60, "--max-memory", "none", stdin=b"a line\n")
        self.assertEqual(list((self.tmp / "scratch").iterdir()), [])

    def test_scratch_folders_are_in_tmpdir_or_else_in_tmp(self):
        self.vectors({"text/a": Vector("case $0 in /tmp/sprof42-*) ;; *) exit 1 ;; esac")})
        with mock.patch.dict(os.environ, TMPDIR=""):
            self.runner(0, "conform", "--reader", "sh {in}")
        with mock.patch.dict(os.environ, TMPDIR=str(self.tmp / "no")):
            self.assertEqual(self.runner(2, "conform", "--reader", "sh {in}"),
                             f"sprof42: cannot create a folder in {self.tmp}/no: No such file or directory\n")

    def test_jobs_are_the_number_of_workers(self):
        log = self.tmp / "workers"
        self.vectors({f"text/{name}": Vector(f"echo $PPID >>{command(log)}") for name in "abcdef"})
        self.runner(0, "conform", "--reader", "sh {in}", "--jobs", 1)
        self.assertEqual(len(set(log.read_text().split())), 1)

    def test_a_worker_that_dies_gives_no_verdict(self):
        self.vectors({"text/a": Vector(), "text/b": Vector("kill -9 $PPID"), "text/c": Vector()})
        self.assertEqual(self.runner(2, "conform", "--reader", "sh {in}", "-j", 1),
                         "sprof42: a worker process failed after 1 of 3 inputs\n")

    def test_a_signal_that_was_ignored_stays_so(self):
        self.vectors({"text/a": Vector("kill -HUP $PPID; sleep 0.01")})
        done = subprocess.run([support.SPROF42, "conform", "--suite", self.suite, "--reader", "sh {in}",
                               "--timeout", "60", "--max-memory", "none"], capture_output=True,
                              preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        self.assertEqual(done.returncode, 0, done)

    def test_a_file_that_cannot_be_kept_ends_the_run(self):
        self.vectors({"text/a": Vector("exit 1")})
        (self.tmp / "text_a.in").mkdir()
        for folder, said in [(self.tmp, f"cannot write {self.tmp}/text_a.in: Is a directory"),
                             (self.tmp / "a/b", f"cannot create {self.tmp}/a/b: No such file or directory")]:
            self.assertEqual(self.runner(2, "conform", "--reader", "sh {in}", "--keep", folder), f"sprof42: {said}\n")


support.main()
