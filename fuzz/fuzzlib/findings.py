"""Turns the inputs that an engine saved into distinct, minimised findings."""
import os
import re
import subprocess
import tempfile
import threading
from pathlib import Path

from .engines import EVERY_TRIAL, TIMEOUT, UNSYMBOLIZED
from .mutator import Mutator, shrink
from .project import Builder, files_in, store

SHRINK_SECONDS = 20


def signature(report: str) -> str:
    """What tells one fault from another: the assertion, or the kind of error and the top three frames."""
    if assertion := re.search(r"^harness assertion: (.*)", report, re.MULTILINE):
        return assertion[1]
    if assertion := re.search(r"^\S+: (\S+ .*Assertion .*)", report, re.MULTILINE):
        return assertion[1]
    error = re.search(r"ERROR: libFuzzer: (timeout|out-of-memory)|ERROR: \w+: ([\w-]+)|runtime error: ([a-z -]+)",
                      report)
    if not error:
        return "failure without a report"
    if error[1]:
        return error[1]
    frames = re.findall(r"^ +#\d+ 0x\w+ +(?:in (\S+)|\(.*?(\+0x\w+))", report, re.MULTILINE)
    return f"{(error[2] or error[3]).strip()} in " + " < ".join("".join(frame) for frame in frames[:3])


def failure(harness: Path, data: bytes, symbolize: bool) -> str | None:
    """The signature of an input that fails."""
    environment = {"UBSAN_OPTIONS": "print_stacktrace=1"} if symbolize else UNSYMBOLIZED
    with tempfile.TemporaryDirectory(prefix="sprof42-fuzz-") as folder:
        done = subprocess.run([harness, f"-timeout={TIMEOUT}", store(Path(folder), data)], cwd=folder,
                              env=os.environ | EVERY_TRIAL | environment, capture_output=True, text=True,
                              errors="replace", process_group=0)
    return signature(done.stderr) if done.returncode else None


class Findings:
    """The distinct faults of one target. Each has a regression input."""

    def __init__(self, builder: Builder, target: str, regressions: Path) -> None:
        self.builder = builder
        self.harness = builder.harness("libfuzzer", target)
        self.folder = regressions / target
        self.inputs: dict[str, Path] = {}
        self.lock = threading.Lock()

    def triage(self, artifacts: Path) -> int:
        """Takes in the inputs that an engine saved, and returns how many faults they show, known or new."""
        existing = {path.read_bytes(): path for path in files_in(self.folder)}
        saved = [(path.name, path.read_bytes()) for path in files_in(artifacts)]
        smallest: dict[str | None, bytes] = {}
        for name, data in sorted(saved, key=lambda entry: (entry[1] not in existing, len(entry[1]))):
            rough = failure(self.harness, data, symbolize=False)
            # Slowness that does not come again was the machine's load. A crash counts in any case.
            if rough or not name.startswith(("timeout", "slow-unit")):
                smallest.setdefault(rough, data)

        faults = set()
        for rough, data in smallest.items():
            exact = failure(self.harness, data, symbolize=True) or "a failure that did not come again on its own"
            faults.add(exact)
            with self.lock:
                if exact in self.inputs:
                    continue
                if rough and data not in existing:
                    data = shrink(data, lambda smaller: failure(self.harness, smaller, symbolize=False) == rough,
                                  Mutator(self.builder.mutator), SHRINK_SECONDS)
                self.inputs[exact] = existing.get(data) or store(self.folder, data)
        return len(faults)
