"""What the Python tests share: paths, running programs, and honest skips."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NoReturn, Union

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SPROF42_BUILD", ROOT / "build")).resolve()
SPROF42 = BUILD / "bin" / "sprof42"

Word = Union[str, int, Path]


def is_sanitized(program: Path) -> bool:
    """Sanitizers reserve terabytes of addresses, so such a build cannot run under a memory limit."""
    return b"san_init" in program.read_bytes()


def run(*words: Word, stdin: bytes = b"", timeout: float = 120) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([str(word) for word in words], input=stdin, capture_output=True, timeout=timeout)


def sprof42(*words: Word, stdin: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    return run(SPROF42, *words, stdin=stdin)


def llvm_profdata(release: str) -> str:
    """The path of an installed release, such as "3.8" or "22". Skips the test without it."""
    found = run(ROOT / "ci" / "llvm-release", "--no-install", release)
    if found.returncode:
        raise unittest.SkipTest(found.stderr.decode().strip())
    return found.stdout.decode().strip()


class Case(unittest.TestCase):
    """A test with a scratch folder of its own, `self.tmp`."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="sprof42-test-")
        self.addCleanup(folder.cleanup)
        self.tmp = Path(folder.name)

    def ok(self, *words: Word, stdin: bytes = b"") -> bytes:
        """Runs a program that must succeed, and returns its output."""
        done = run(*words, stdin=stdin)
        self.assertEqual(done.returncode, 0, (words, done.stdout[-2000:], done.stderr[-2000:]))
        return done.stdout


def main() -> NoReturn:
    """Runs the file's tests. If any was skipped the file counts as skipped, never as passed."""
    result = unittest.main(exit=False).result
    for test, reason in result.skipped:
        print(f"SKIPPED {test.id()}: {reason}")
    if not result.wasSuccessful() or not (result.testsRun or result.skipped):
        sys.exit(1)
    sys.exit(77 if result.skipped else 0)
