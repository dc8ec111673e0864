"""Tests what `check --for` and `convert --for` predict against the real releases.

usage: SPROF42_BUILD=build PYTHONPATH=tests python3 -m peers.predictions [--for CONSUMER]... [--remember JSON] [FILE]...

By default it tries every release, on every conforming vector and golden file. It fails on a wrong
"yes", and on a wrong "no" that docs/releases.md does not explain. With --remember, a release is
not run again on a file if the file, sprof42's reading of it and this folder's code are unchanged.
"""
import argparse
import csv
import dataclasses
import functools
import hashlib
import json
import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Optional, Union

import support
from peers import gcc, meaning, peer, releases
from peers.releases import Reading, Witness

Consumer = Union[releases.Llvm, gcc.Gcc]
VECTORS = support.ROOT / "conformance" / "vectors"
GOLDEN = support.ROOT / "golden"
CONFORMING = ("valid", "informative", "non-canonical", "suspicious")
WITH_OFFSET_TABLE = ("ext103", "ext104", "compact")
FILES_OF_A_REFUSED_FORMAT = 5
EXAMPLES = {"text": "inputs/example.prof", "raw102": "llvm-3.8/example.raw102", "raw103": "llvm-22/example.raw103",
            "ext103": "llvm-10/example.ext103", "ext104": "llvm-23/example.ext104",
            "gcov1": "autofdo/example.gcov1", "gcov2": "sprof42/example.gcov2", "gcov3": "sprof42/example.gcov3"}
# Suffixes after a dot are stripped before matching, which is no matter of reading.
PLAIN_NAME = re.compile(rb"[A-Za-z_]\w*")


def own_files() -> list[Path]:
    with open(VECTORS / "manifest.tsv") as vectors, open(GOLDEN / "MANIFEST.tsv") as golden:
        next(vectors)
        return ([VECTORS / row["file"] for row in csv.DictReader(vectors, delimiter="\t") if row["class"] in CONFORMING]
                + [GOLDEN / row["file"] for row in csv.DictReader(golden, delimiter="\t") if row["format"] != "-"])


def real_names() -> dict[bytes, bytes]:
    """Decimal hash to name, for the names in our own profiles."""
    paths = [*VECTORS.glob("expected/*.prof"), *GOLDEN.glob("inputs/*.prof")]
    return {b"%d" % meaning.md5(name): name for path in paths for name in PLAIN_NAME.findall(path.read_bytes())}


@functools.cache
def explanations() -> list[str]:
    """The first column of the table of cautious answers: each is a part of a finding's message."""
    section = (support.ROOT / "docs" / "releases.md").read_text().split("## Cautious answers")[1].split("\n## ")[0]
    return re.findall(r"(?m)^\| `(.+?)` \|", section)


@functools.cache
def judges() -> bytes:
    """The code that puts a file to a release and judges the answer."""
    return b"".join((peer.HERE / name).read_bytes() for name in ("releases.py", "gcc.py", "profdata_23.c"))


def question(consumer: Consumer, reading: Reading, compiler: bool) -> str:
    """A digest of all that decides the release's answer."""
    asked = repr((consumer.name, compiler, dataclasses.replace(reading, path=Path())))
    return hashlib.sha256(judges() + asked.encode() + reading.path.read_bytes()).hexdigest()[:32]


class Trial:
    def __init__(self, files: list[Path], scratch: Path, compiler: bool) -> None:
        self.files, self.scratch, self.compiler, self.names = files, scratch, compiler, real_names()
        self.paths = {path.read_bytes(): path for path in files}
        self.known: dict[str, str] = {}  # what the releases answered, by question()
        self.readings: dict[Path, Reading] = {}
        self.pool = ThreadPoolExecutor(os.cpu_count())

    def witnesses(self, shown: bytes, features: list[str]) -> list[Witness]:
        """Top-level functions with a sampled line that the smallest function can have."""
        found: dict[bytes, Witness] = {}
        header = rb"(?m)^Function: (?:.* @ )?(\w+): (?:CFG checksum (\d+)\n)?[1-9]\d*, (\d+), .*\n.*\n((?:  \d.*\n)+)"
        for name, checksum, head, records in re.findall(header, shown):
            name = self.names.get(name, name) if "hashed" in features else name
            record = re.search(rb"(?m)^  ([1-9]\d*): ([1-9]\d{0,8})\b", records)
            if record and PLAIN_NAME.fullmatch(name) and int(head) < 2**62 and len(found) < 50:
                # Releases differ on adding 1, and on inferring the entry count from the body.
                counts = frozenset(int(count) + more for count in (head, record[2]) for more in (0, 1))
                found.setdefault(name, Witness(name, int(record[1]), int(checksum or 0),
                                               None if "contexts" in features else counts))
        return list(found.values())

    def reading(self, path: Path) -> Reading:
        if path not in self.readings:
            info = json.loads(support.sprof42("info", "--json", path).stdout)
            shown = re.sub(rb"\\x([0-9a-f]{2})", lambda escape: bytes.fromhex(escape[1].decode()),
                           support.sprof42("show", path).stdout)
            detail = support.sprof42("show", "--json", path).stdout if "attributes" in info["features"] else b""
            attributes = tuple(sorted(int(value) for value in re.findall(rb'"attributes": (\d+)', detail)))
            self.readings[path] = Reading(path, info["format"], tuple(info["features"]), info["symbols"], shown,
                                          attributes, self.witnesses(shown, info["features"]))
        return self.readings[path]

    def objections(self, consumer: Consumer) -> dict[Path, list[str]]:
        """Why `check --for` says no. A format is refused by its magic, so a few files of it are enough."""
        report = json.loads(support.run(support.SPROF42, "check", "--for", consumer.name, "--report", "json",
                                        *self.files, timeout=600).stdout)["files"]
        found, refused = {}, Counter[str]()
        for path, file in zip(self.files, report, strict=True):
            findings = [finding for finding in file["findings"] if finding["rule"].startswith("PORT-")]
            assert file["verdict"] == "conforms" and file["passed"] == (not findings), file
            refused[file["format"]] += any(finding["rule"] == "PORT-FORMAT" for finding in findings)
            if refused[file["format"]] <= FILES_OF_A_REFUSED_FORMAT:
                found[path] = [finding["message"] for finding in findings]
        return found

    def converted(self, consumer: Consumer, path: Path, to: str) -> Optional[Path]:
        """Equal files share a path, so that each is tried once."""
        done = support.sprof42("convert", path, "--to", to, "--for", consumer.name, "-o", "-")
        assert done.returncode in (0, 1), (path, to, done.stderr)
        if done.returncode:
            return None
        out = self.paths.setdefault(done.stdout, self.scratch / f"{hashlib.sha256(done.stdout).hexdigest()}.{to}")
        if not out.exists():
            out.write_bytes(done.stdout)
        return out

    def faults(self, consumer: Consumer, paths: list[Path]) -> list[str]:
        """Where there is no offset table the compiler shares llvm-profdata's reader, so one file of a kind will do."""
        readings = list(self.pool.map(self.reading, paths))
        samples = set({(reading.format, reading.features, bool(reading.shown), bool(reading.witnesses)): reading.path
                       for reading in readings}.values())

        def fault(reading: Reading) -> str:
            compiler = self.compiler and (reading.format in WITH_OFFSET_TABLE or reading.path in samples)
            key = question(consumer, reading, compiler)
            if key not in self.known:
                self.known[key] = consumer.fault(reading, compiler)
            return self.known[key]

        return list(self.pool.map(fault, readings))

    def check(self, consumer: Consumer, tally: Counter[str]) -> list[str]:
        failures, predictions = [], self.objections(consumer)
        for (path, objections), fault in zip(predictions.items(), self.faults(consumer, list(predictions))):
            if not fault and not objections and not consumer.compares(self.reading(path)):
                tally["accepted, with no count to compare"] += 1
            elif bool(fault) == bool(objections):
                tally["right no" if fault else "right yes"] += 1
            elif fault:
                failures.append(f"{consumer.name}: wrong yes for {path}: {fault}")
            elif all(any(phrase in objection for phrase in explanations()) for objection in objections):
                tally["cautious no"] += 1
            else:
                failures.append(f"{consumer.name}: unexplained no for {path}: {objections}")
        return failures

    def convert(self, consumer: Consumer, tally: Counter[str]) -> list[str]:
        """Converts one file of each meaning to each format that the consumer has."""
        targets = [to for to, example in EXAMPLES.items()
                   if support.sprof42("check", "--for", consumer.name, GOLDEN / example).returncode == 0]
        meanings = {(reading.shown, reading.features, reading.attributes, reading.symbols): reading.path
                    for reading in self.pool.map(self.reading, self.files)}
        jobs = [(path, to) for path in meanings.values() for to in targets]
        written = self.pool.map(lambda job: self.converted(consumer, *job), jobs)
        origins = {out: job for out, job in zip(written, jobs) if out}
        tally["conversions"] += len(origins)
        return [f"{consumer.name}: {path} was converted to {to}, but {fault}"
                for (path, to), fault in zip(origins.values(), self.faults(consumer, list(origins))) if fault]


def consumer_named(name: str) -> Consumer:
    return gcc.Gcc(name) if name.startswith("gcc-") else releases.Llvm(name.removeprefix("llvm-"))


def all_consumers() -> list[str]:
    def listed(script: str) -> list[str]:
        return support.run(support.ROOT / "ci" / script, "--list").stdout.decode().split()

    return ([f"llvm-{release}" for release in listed("llvm-release")]
            + [name.replace("clang", "llvm") for name in listed("compiler-release")])


def quick_failures(name: str, scratch: Path, stride: int = 1) -> list[str]:
    """What fits in a test run: `check` on every `stride`th file, and with the compiler `convert` on golden files."""
    consumer, files, tally = consumer_named(name), own_files(), Counter[str]()
    failures = Trial(files[::stride], scratch, compiler=False).check(consumer, tally)
    failures += Trial([path for path in files if GOLDEN in path.parents], scratch, True).convert(consumer, tally)
    assert tally["right yes"] and tally["right no"] and tally["conversions"], tally
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--for", dest="consumers", action="append", metavar="CONSUMER")
    parser.add_argument("--remember", type=Path, metavar="JSON")
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(arguments.files or own_files(), Path(scratch), compiler=True)
        if arguments.remember and arguments.remember.exists():
            trial.known = json.loads(arguments.remember.read_text())
        for name in arguments.consumers or all_consumers():
            consumer, tally = consumer_named(name), Counter[str]()
            failures = trial.check(consumer, tally) + trial.convert(consumer, tally)
            print(*failures, f"{name}: {len(trial.files)} files, {len(failures)} failures, {dict(tally)}",
                  sep="\n", flush=True)
            failed |= bool(failures)
            if arguments.remember:
                arguments.remember.write_text(json.dumps(trial.known))
    return failed


if __name__ == "__main__":
    sys.exit(main())
