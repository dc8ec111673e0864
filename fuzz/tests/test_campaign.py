"""The campaign, with the real engines on a toy harness that stands in for the target `discriminators`."""
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import support

FUZZ = support.ROOT / "fuzz"
TARGET = "discriminators"
FAULT = f"{TARGET}: heap-buffer-overflow in store_past_the_end"
# The campaign as it is, except that the harnesses are built already, and TOY_CODE names their code.
DRIVER = f"""
import os, runpy, sys
sys.path.insert(0, {str(FUZZ)!r})
from fuzzlib import builds
builds.Builder.build = lambda self, kind, *_: self.work / kind
builds.own_code = lambda: builds.Code(os.environ["TOY_CODE"], os.environ["TOY_CODE"])
runpy.run_path({str(FUZZ / "campaign")!r}, run_name="__main__")
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class CampaignTest(support.Case):
    @classmethod
    def setUpClass(cls):
        if not all(map(shutil.which, ["clang", "afl-clang-fast", "afl-fuzz"])):
            raise unittest.SkipTest("clang or AFL++ is missing; `ci/install fuzz` installs them")
        folder = tempfile.TemporaryDirectory(prefix="sprof42-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.builds = Path(folder.name)
        for code, flags in [("faulty", ["-DBUG"]), ("mended", [])]:
            for engine, command in [("libfuzzer", ["clang", "-fsanitize=address,fuzzer"]),
                                    ("afl", ["afl-clang-fast", "-fsanitize=fuzzer"])]:
                harness = cls.builds / code / engine / "fuzz" / f"fuzz_{TARGET}"
                harness.parent.mkdir(parents=True)
                subprocess.run([*command, "-g", *flags, FUZZ / "tests/readers/toy.c", "-o", harness], check=True,
                               capture_output=True, env=os.environ | {"AFL_LLVM_CMPLOG": "1"})
            (cls.builds / code / "plain").symlink_to(support.BUILD)

    def setUp(self):
        super().setUp()
        self.corpus = self.tmp / "corpus"
        (self.corpus / TARGET).mkdir(parents=True)

    def start(self, code, *words):
        process = subprocess.Popen(
            [sys.executable, "-B", "-c", DRIVER, "--work", self.builds / code, "--corpus", self.corpus, "--regressions",
             self.tmp / "regressions", "--targets", TARGET, "--jobs", "1", "--shrink-time", "1", *words],
            env=os.environ | {"TOY_CODE": code}, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def campaign(self, code, *words, status):
        process = self.start(code, *words)
        output = process.communicate(timeout=300)[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def turns(self):
        entries = [json.loads(line) for path in self.corpus.glob("ledger-*") for line in path.read_text().splitlines()]
        return [entry for entry in entries if entry["kind"] == "Turn"]

    def test_a_finding_does_not_stop_it_and_is_open_until_mended(self):
        (self.corpus / TARGET / "crashes").write_bytes(b"\xb0 at the very start")
        output = self.campaign("faulty", "--engines", "libfuzzer", "--time", "5", status=1)
        self.assertGreaterEqual(sum(turn["wall"] for turn in self.turns()), 4.5)
        self.assertEqual(output.count("FOUND"), 1)
        self.assertEqual([path.stat().st_size for path in (self.tmp / "regressions" / TARGET).iterdir()], [1])

        report = self.campaign("faulty", "--report", status=1)
        self.assertIn(FAULT, report)
        self.assertGreater(int(re.search(r"hits: (\d+); first seen 20\S+ in revision faulty", report)[1]), 1)
        self.assertIn("smallest input (1 bytes)", report)
        self.assertRegex(report, r"store_past_the_end \S*toy.c:\d+")
        self.assertEqual(self.campaign("faulty", "--report", status=1), report)

        report = self.campaign("mended", "--report", status=0)
        self.assertIn("have not been fuzzed as they are now", report)
        self.campaign("mended", "--engines", "libfuzzer", "--time", "1", status=0)
        report = self.campaign("mended", "--report", status=0)
        self.assertRegex(report, rf"{TARGET} +libfuzzer +\d+ +\d+ +{self.turns()[-1]['executions']:,} ")
        self.assertIn(f"left out: {len(self.turns()) - 1}.", report)

    def test_the_ledger_of_release_1_1_opens_whole(self):
        """That release wrote released/ for the toy. It named the fault by three frames, and not by its line."""
        shutil.copytree(FUZZ / "tests" / "released", self.corpus, dirs_exist_ok=True)
        stored = [json.loads(line) for line in (self.corpus / "ledger-host.jsonl").read_text().splitlines()]
        hits, executions = (sum(entry.get(field, 0) for entry in stored) for field in ["hits", "executions"])
        report = self.campaign("faulty", "--report", status=1)
        self.assertRegex(report, rf"{TARGET} +libfuzzer +\d+ +\d+ +{executions:,} ")
        self.assertRegex(report, rf"(?s){FAULT}.*hits: {hits}; first seen \S+ in revision c1d6f3f\n.*findings: 1\n")
        self.assertIn("open findings: 1\n", self.campaign("faulty", "--engines", "libfuzzer", "--time", "1", status=1))
        self.campaign("mended", "--report", status=0)

    def test_a_kill_loses_no_crash_and_no_input(self):
        for engine, crashes, finds in [("afl", "**/crashes/id:*", "**/queue/id:*src:*"),
                                       ("libfuzzer", "**/libfuzzer-0/artifacts/crash-*", None)]:
            with self.subTest(engine):
                shutil.rmtree(self.corpus)
                shutil.rmtree(self.tmp / "regressions", ignore_errors=True)
                process = self.start("faulty", "--engines", engine, "--time", "100")
                wait_until(lambda: any(self.corpus.glob(crashes)) and (not finds or any(self.corpus.glob(finds))))
                process.send_signal(signal.SIGKILL)
                process.wait()
                mark = f"SPROF42_FUZZ_RUN={self.corpus}".encode()
                wait_until(lambda: not any(mark in environment for environment in environments("timeout")))
                before = set((self.corpus / TARGET).iterdir())
                self.assertIn(FAULT, self.campaign("faulty", "--report", status=1))
                self.assertTrue(not finds or set((self.corpus / TARGET).iterdir()) > before)

    def test_afl_resumes_with_a_main_and_a_secondary_instance(self):
        self.campaign("mended", "--engines", "afl", "--time", "4", "--jobs", "2", status=0)
        main, secondary = (next(self.corpus.glob(f"**/afl/afl-{number}")) for number in range(2))
        self.assertIn(" -M afl-0 ", (main / "fuzzer_stats").read_text())
        self.assertIn(" -S afl-1 ", (secondary / "fuzzer_stats").read_text())
        queue = {path.read_bytes() for path in main.glob("queue/id:*")}

        self.campaign("mended", "--engines", "afl", "--time", "2", "--afl-flags=-p rare", "--max-len", "99", status=0)
        statistics = (main / "fuzzer_stats").read_text()
        self.assertRegex(statistics, r" -i - .* -G 99 .* -p rare ")
        self.assertLessEqual(queue, {path.read_bytes() for path in main.glob("queue/id:*")})
        total = sum(int(re.search(r"execs_done +: (\d+)", (folder / "fuzzer_stats").read_text())[1])
                    for folder in [main, secondary])
        self.assertEqual(sum(turn["executions"] for turn in self.turns()), total)

    def test_a_corpus_that_has_grown_is_pruned(self):
        for number in range(1100):
            (self.corpus / TARGET / str(number)).write_text(str(number))
        self.campaign("mended", "--engines", "libfuzzer", "--time", "1", status=0)
        self.assertIn(len(list((self.corpus / TARGET).iterdir())), range(5, 300))


def environments(program):
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "comm").read_text().strip() == program:
                yield (process / "environ").read_bytes()
        except OSError:
            continue


if __name__ == "__main__":
    support.main()
