"""A reader that is a command, compared with sprof42 on generated and mutated files.

Exit 0 accepts, a signal is a crash, and anything else rejects. An invalid file may be accepted or rejected, but
not misread. A file on which sprof42 has no verdict may only not crash or hang the reader."""
import json
import os
import random
import re
import signal
import subprocess
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import project
from .engines import Run
from .faults import Failure
from .harness import Harness, Reports, scratch_folder
from .mutator import Mutator
from .project import Trouble, contents, store

CLASSES = ["malformed", "invalid", "unsupported", "portability"]  # the first that a file has names its finding
LIMITS = ["prlimit", f"--as={2 << 30}", f"--fsize={64 << 20}", "--core=0", "--"]


@dataclass(eq=False)
class Comparison(Harness):
    """Its one program is sprof42."""
    reader: list[str] = field(default_factory=list)
    folder: Path = Path()  # in which the reader runs
    formats: list[str] = field(default_factory=list)
    consumer: str | None = None
    ignored: str = ""  # features that {out} need not keep

    def ours(self, *words: str | Path) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run([self.programs["compare"], *words], capture_output=True, process_group=0)

    def theirs(self, given: Path) -> tuple[str, str]:
        """What the reader does with the file, and what it prints."""
        words = [word.replace("{in}", str(given)).replace("{out}", str(given.with_name("out"))) for word in self.reader]
        with given.with_name("log").open("w+", errors="replace") as log:
            process = subprocess.Popen(LIMITS + words, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                       env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}, cwd=self.folder,
                                       process_group=0)
            try:
                status = process.wait(self.timeout)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
                return "hangs", ""
            log.seek(0)
            return "crashes" if status < 0 else "rejects" if status else "accepts", log.read(4096)

    def difference(self, given: Path) -> tuple[str, str] | None:
        output = given.with_name("out")
        if not any("{out}" in word for word in self.reader):
            return None
        done = self.ours("diff", "--json", "--ignore", self.ignored, given, output)
        differences = json.loads(done.stdout)["differences"] if done.stdout else []
        if differences:
            return "misreads", differences[0]["what"]
        if done.returncode == 0:
            return None
        if not output.exists() or output.stat().st_size == 0:
            empty = self.ours("check", "--min-functions", "1", "--only", "gate", given).returncode
            return None if empty else ("misreads", "function")
        rule = re.search(rb"error: .*\[([A-Z-]+)\]", done.stderr)
        return "bad-output", rule[1].decode() if rule else ""

    def disagreement(self, given: Path) -> str | None:
        """The worst rule that the file breaks, what the reader does, and the format."""
        done = self.ours("check", "--report", "json", *(["--for", self.consumer] if self.consumer else []), given)
        if done.returncode < 0:
            return "sprof42 crashes"
        if not done.stdout:
            raise Trouble(done.stderr.decode(errors="replace").strip())
        report: dict[str, Any] = json.loads(done.stdout)["files"][0]
        if report["format"] not in [*self.formats, "unknown"]:
            return None
        worst = min((finding for finding in report["findings"] if finding["class"] in CLASSES),
                    key=lambda finding: CLASSES.index(finding["class"]), default={"rule": "", "class": ""})
        (outcome, message), detail = self.theirs(given), ""
        if outcome == "rejects":
            if report["verdict"] != "conforms":
                return None
            # The gist of the message: its first three words after the place.
            detail = " ".join(re.findall(r"[A-Za-z']{2,}", message.rpartition(str(given))[2])[:3])
        elif outcome == "accepts" and worst["class"] != "malformed":
            no_meaning = any(finding["class"] == "unsupported" for finding in report["findings"])
            if no_meaning or not (difference := self.difference(given)):
                return None
            outcome, detail = difference
        return f"{worst['rule'] or '(conforms)'} {outcome} {report['format']} {'' if worst['rule'] else detail}".strip()

    def run(self, inputs: list[bytes], timeout: int, options: str = "", *flags: str) -> tuple[Failure | None, int]:
        with scratch_folder() as folder:
            (folder / "in").write_bytes(inputs[0])
            words = self.disagreement(folder / "in")
        return Failure(words, words) if words else None, 1

    def leaks(self, inputs: list[bytes]) -> list[str]:
        return []

    def distil(self, inputs: list[bytes], artifacts: Path) -> tuple[list[bytes], Reports]:
        outcomes = dict(zip(inputs, self.outcomes(inputs)))
        return ([data for data, failure in outcomes.items() if not failure],
                {store(artifacts, data).name: failure for data, failure in outcomes.items() if failure})

    def replay(self, path: Path) -> bool:
        failure = self.examine(path.read_bytes())
        print(failure.title if failure else "the reader agrees with sprof42")
        return failure is not None

    def try_out(self) -> None:
        """A reader that refuses the simplest file of every format was most likely called wrongly."""
        message, simplest = "", [f"{name}/minimal" for name in self.formats]
        for data in project.seeds("detect", lambda vector: vector["id"] in simplest):
            with scratch_folder() as folder:
                outcome, message = self.theirs(store(folder / "in", data))
            if outcome == "accepts":
                return
        raise Trouble(f"the reader accepts the simplest vector of no format: {message[:400]!r}")


class CompareRun(Run):
    """Nothing guides it, since a command tells no coverage."""
    engine = "compare"
    harness: Comparison

    def new_input(self, seeds: list[bytes], mutator: Mutator, chance: random.Random) -> bytes:
        data = chance.choice(seeds)
        if chance.random() < 0.3:  # not every format can be generated
            data = self.harness.ours("generate", "--seed", str(chance.getrandbits(32)), "--to",
                                     chance.choice(self.harness.formats), "--functions",
                                     str(chance.randint(1, 3))).stdout or data
        for _ in range(chance.choice([0, 1, 1, 1, 2, 2, 4])):
            data = mutator.mutate(data, chance.getrandbits(64)) or data
        if data and chance.random() < 0.1:
            at = chance.randrange(len(data))
            data = data[:at] + chance.randbytes(chance.randint(0, 1)) + data[at + 1:]
        return data

    def fuzz(self, seconds: int, stop: threading.Event) -> None:
        self.harness.try_out()
        seeds = project.seeds("detect", lambda vector: vector["format"] in self.harness.formats)
        seeds += contents(self.corpus).values()
        mutator = Mutator(self.kit.library("afl"))
        chance = random.Random(f"{self.seed}/{self.folder.name}" if self.seed else None)
        started = time.monotonic()
        while self.wall < seconds and not stop.is_set():
            data = self.new_input(seeds, mutator, chance)
            if failure := self.harness.examine(data):
                self.reports[store(self.artifacts, data).name] = failure
            self.executions, self.wall = self.executions + 1, time.monotonic() - started
