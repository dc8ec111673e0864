"""What the tests of the command share."""
import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import tty
import unittest
from pathlib import Path
from typing import Any, Union

import support
from support import SPROF42, Word

CASES = support.ROOT / "tools/tests/cases"
CLEAN = CASES / "text" / "clean.prof"
SANITIZED = support.is_sanitized(SPROF42)

EXAMPLE = b"""\
main:100:1
 1: 10
 2.1: 20 bar:15 baz:5
 3: foo:70
  1: 70
bar:15:15
 0: 15
"""
# EXAMPLE as llvm-profdata 3.8 writes it: version 102, with the names in order of first use.
EXAMPLE_102 = (bytes.fromhex("ffe5d0b1f4c994a853 66 04") + b"main\0bar\0baz\0foo\0"
               + bytes.fromhex("01006402 01000a00 02011402010f0205 01 0300034601010046 0000 0f010f0100000f0000"))
UNIQ = ".__uniq.123"
MD5_OF_MAIN = "15822663052811949562"


def functions(**counts: int) -> str:
    """A text profile in which each function has one record."""
    return "".join(f"{name}:{count}:0\n 1: {count}\n" for name, count in counts.items())


def spread(name: str = "f", discriminator: int = 1, every: int = 1, first: int = 1) -> str:
    """A function with 100 records, some of which have the discriminator."""
    return f"{name}:1000:0\n" + "".join(f" {first + n}.{1 if n % every else discriminator}: 10\n" for n in range(100))


def tool(name: str) -> str:
    """The path of a program. Skips the test without it."""
    path = shutil.which(name)
    if not path:
        raise unittest.SkipTest(f"{name} is not installed")
    return path


def default_signals() -> None:
    """For preexec_fn: a background job or nohup would hand these down as ignored. No core is dumped."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def on_terminal(*words: Word) -> tuple[int, bytes]:
    """Runs the command with a terminal for its output and errors."""
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    with subprocess.Popen([str(word) for word in (SPROF42, *words)], stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        output = b""
        try:
            while piece := os.read(ours, 65536):
                output += piece
        except OSError:  # how Linux says that the other side has closed
            pass
    os.close(ours)
    return process.returncode, output


class Case(support.Case):
    def file(self, name: str, content: Union[str, bytes]) -> Path:
        path = self.tmp / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def exits(self, status: int, *words: Word, stdin: bytes = b"") -> tuple[str, str]:
        """Runs a subcommand that must end with `status`, and returns its output and errors."""
        done = support.sprof42(*words, stdin=stdin)
        self.assertEqual(done.returncode, status, (words, done.stdout[-2000:], done.stderr[-2000:]))
        return done.stdout.decode(), done.stderr.decode()

    def json(self, *words: Word, stdin: bytes = b"", status: int = 0) -> Any:
        return json.loads(self.exits(status, *words, "--json", stdin=stdin)[0])

    def report(self, status: int, *words: Word, stdin: bytes = b"") -> Any:
        """The JSON report of `check` on one file."""
        (only,) = json.loads(self.exits(status, "check", "--report", "json", *words, stdin=stdin)[0])["files"]
        return only

    def rules(self, status: int, *words: Word, stdin: bytes = b"") -> dict[str, str]:
        """The severity of each rule that `check` reports."""
        return {item["rule"]: item["severity"] for item in self.report(status, *words, stdin=stdin)["findings"]}

    def ext(self, text: str, *options: Word) -> bytes:
        return self.convert(text.encode(), "ext103", *options)

    def convert(self, source: Union[Path, bytes], to: str = "text", *options: Word) -> bytes:
        content = source.read_bytes() if isinstance(source, Path) else source
        return self.ok(SPROF42, "convert", "-", "--to", to, *options, stdin=content)
