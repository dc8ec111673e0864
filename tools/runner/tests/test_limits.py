"""Subjects that hang, flood or fork are stopped, and nothing is left behind."""
import os
import pty
import signal
import subprocess
import time
from pathlib import Path
from unittest import mock

import support
from fixtures import RunnerCase


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("waited a minute in vain")


class Limits(RunnerCase):
    def setUp(self):
        super().setUp()
        self.scratch = self.tmp / "scratch"
        self.scratch.mkdir()
        patch = mock.patch.dict(os.environ, TMPDIR=str(self.scratch))
        patch.start()
        self.addCleanup(patch.stop)

    def children(self):
        return [file.suffix[1:] for file in self.tmp.glob("[0-9]*-*.*")]

    def assert_nothing_left(self):
        self.assertEqual([pid for pid in self.children() if Path("/proc", pid).exists()], [])
        self.assertEqual(list(self.scratch.iterdir()), [])

    def start(self, kind, **streams):
        return subprocess.Popen([support.SPROF42, "conform", "--suite", self.suite, "--timeout", "60", "--jobs", "2",
                                 "--max-memory", "none", "--reader", self.mock(kind)],
                                start_new_session=True, **streams)

    def test_hang_is_no_rejection(self):
        found = self.outcomes(1, "conform", "--reader", self.mock("hang-on-refusal"), "--only", "unknown",
                              "--timeout", "0.3")
        self.assertEqual(found, {"unknown/version": "hang"})

    def test_subject_that_always_hangs_or_floods_is_tried_once_per_format(self):
        for kind, outcome, seconds in ("hang", "hang", "0.1"), ("flood", "flood", 60), ("flood-file", "flood", 60):
            found = self.outcomes(1, "conform", "--reader", self.mock(kind), "--timeout", seconds,
                                  "--max-output", "64K")
            self.assertEqual({name: what for name, what in found.items() if what != "skipped"},
                             {"text/minimal": outcome, "raw102/minimal": outcome})
            self.assert_nothing_left()

    def test_children_end_with_a_subject_that_exits(self):
        self.runner(0, "conform", "--reader", self.mock("fork"), "--only", "text/example")
        self.assertEqual(len(self.children()), 6)
        self.assert_nothing_left()

    def test_signals_leave_nothing(self):
        for number, send in (signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill), (signal.SIGKILL, os.kill):
            before = len(self.children())
            previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
            with self.start("fork-and-hang") as process:
                signal.signal(signal.SIGINT, previous)
                wait_until(lambda: len(self.children()) == before + 6)
                send(process.pid, number)
            self.assertEqual(process.returncode, -number)
            if number == signal.SIGKILL:
                wait_until(lambda: not list(self.scratch.iterdir()))
            self.assert_nothing_left()

    def test_memory_and_core_limits_reach_the_subject(self):
        self.runner(1, "conform", "--reader", self.mock("limits"), "--only", "text/minimal", "--max-memory", "64M")
        self.assertRegex((self.tmp / "limits").read_text(), r"data size +67108864 (.|\n)*core file size +0 ")

    def test_progress_on_a_terminal(self):
        ours, theirs = pty.openpty()
        with self.start("hang", stderr=theirs) as process, open(ours, "rb", buffering=0) as terminal:
            os.close(theirs)
            shown = b""
            while b"%" not in shown:
                shown += terminal.read(100)
            process.terminate()
        self.assertIn(b"conform: 0%", shown)


support.main()
