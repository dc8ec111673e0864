"""Puts the usable share beside what the compiler applies, for right profiles and for each mistake.

usage: SPROF42_BUILD=build PYTHONPATH=tests python3 -m fit.experiment [--keep FOLDER] [--quick]

Prints the table of docs/fit.md, and exits 1 if a right profile is blamed or a costly mistake passes.
"""
import argparse
import functools
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, Optional

from support import SPROF42

from . import mistakes, recording
from .recording import run

PROGRAMS = Path(__file__).resolve().parent / "programs"
SOURCES = {"C": PROGRAMS / "images.c", "C++": PROGRAMS / "documents.cc"}
TOOLS = ["clang-22", "llvm-profgen-22", "gcc-12", "g++-12", "create_gcov", "valgrind"]
HEADERS = ["/usr/include/stb/stb_image.h", "/usr/include/rapidjson/document.h"]
LINES = ["-gline-tables-only", "-fdebug-info-for-profiling"]
FLAGS = {
    "lines": LINES,
    "flow-sensitive": [*LINES, "-mllvm", "-enable-fs-discriminator"],
    "probes": ["-gline-tables-only", "-fpseudo-probe-for-profiling"],
    "plain -g": ["-g"],
    "plain tables": ["-gline-tables-only"],
    "gcc": ["-gdwarf-4"],
}
COSTLY = 85  # percent applied, at or below which a mistake must fail and be named

Mistake = Callable[[mistakes.Facts], mistakes.Profile]
MISTAKES: list[tuple[str, str, Mistake, str]] = [
    ("Absolute lines", "lines", mistakes.absolute_lines, "FIT-ABSOLUTE-LINES"),
    ("Start line one too late", "lines", mistakes.start_one_line_late, "FIT-START-LINE"),
    ("Hottest function's source moved", "lines", mistakes.hottest_source_moved, "FIT-SOURCE-MOVED"),
    ("Discriminators left encoded", "lines", mistakes.discriminators_encoded, "FIT-DISC-ENCODED"),
    ("Discriminators dropped", "lines", mistakes.discriminators_dropped, "FIT-DISC-DROPPED"),
    ("Inline stacks reversed", "lines", mistakes.stacks_reversed, "FIT-STACK-REVERSED"),
    ("Inline stacks ignored", "lines", mistakes.stacks_ignored, "FIT-STACK-IGNORED"),
    ("Inlinees keyed by the callee's line", "lines", mistakes.keyed_by_callee_line, "FIT-CALLEE-LINE"),
    ("Short inlinee names", "lines", mistakes.short_inlinee_names, "FIT-INLINEE-NAME"),
    ("Demangled inlinee names", "lines", mistakes.demangled_inlinee_names, "FIT-INLINEE-NAME"),
    ("Hottest function's signature changed", "lines", mistakes.signature_changed, "FIT-SIGNATURE"),
    ("Probe ids from 0", "probes", mistakes.probe_ids_from_0, "FIT-PROBE-IDS"),
    ("Call probes still packed", "probes", mistakes.call_probes_packed, "FIT-PROBE-PACKED"),
    ("Probe ids without checksums", "probes", mistakes.checksums_left_out, "FIT-PROBE-KIND"),
    ("`.__uniq.` of another source path", "probes", mistakes.other_source_path, "FIT-UNIQ"),
]
ONLY_FOR_CPLUSPLUS = {mistakes.short_inlinee_names, mistakes.demangled_inlinee_names, mistakes.signature_changed}


def lacking() -> list[str]:
    return [tool for tool in TOOLS if not shutil.which(tool)] + [path for path in HEADERS if not Path(path).exists()]


class Verdict(NamedTuple):
    percent: Optional[float]
    status: int
    warnings: list[str]  # about fit

    def __str__(self) -> str:
        return "no verdict" if self.status == 3 or self.percent is None else f"{self.percent:.1f}"


class Row(NamedTuple):
    title: str
    verdict: Verdict  # against the profiled build, at 95
    optimised: Optional[Verdict] = None  # for a right profile: against the build optimised with it, at 90
    rule: str = ""  # for a mistake
    applied: Optional[float] = None  # for a mistake: percent of what the compiler applies of the right profile

    def faults(self) -> Iterator[str]:
        if not self.rule:
            if self.verdict.status or self.verdict.warnings:
                yield f"a right profile is blamed: {self.verdict!r}"
            if self.optimised and self.optimised.status:
                yield f"a right profile fails against the optimised build: {self.optimised!r}"
        elif self.applied is None or self.applied <= COSTLY:
            if not self.verdict.status or self.rule not in self.verdict.warnings:
                yield f"expected a failure with {self.rule}: {self.verdict!r}"


def check(profile: Path, program: Path, floor: int, consumer: str = "llvm-22") -> Verdict:
    done = subprocess.run([SPROF42, "check", profile, "--for", consumer, "--binary", program, "--min-usable",
                           str(floor), "--report", "json", "--ignore", "invalid,portability"], capture_output=True)
    (report,) = json.loads(done.stdout)["files"]
    return Verdict(report["usable"]["percent"], done.returncode,
                   [finding["rule"] for finding in report["findings"]
                    if finding["severity"] == "warning" and finding["rule"].startswith(("FIT-", "MATCH-"))])


class Subject:
    """One program. Builds and recordings are kept in its folder, and made only once."""

    def __init__(self, language: str, folder: Path, quick: bool) -> None:
        self.language, self.quick = language, quick
        self.folder = folder / SOURCES[language].stem
        self.folder.mkdir(parents=True, exist_ok=True)

    def compile(self, kind: str, *options: str) -> str:
        compilers = ("gcc-12", "g++-12") if kind == "gcc" else ("clang-22", "clang++-22")
        if self.language == "C++" and kind != "gcc":  # RapidJSON 1.1 has an unused template that clang 22 refuses
            options = ("-fdelayed-template-parsing", *options)
        return run(compilers[self.language == "C++"], "-O2", "-DNDEBUG", "-w", *FLAGS[kind],
                   SOURCES[self.language], *options).stderr

    def build(self, kind: str, profile: Optional[Path] = None) -> Path:
        program = self.folder / (f"with-{profile.stem}" if profile else re.sub(r"\W+", "-", kind))
        if not program.exists():
            use = [f"-f{'auto-profile' if kind == 'gcc' else 'profile-sample-use'}={profile}"] if profile else []
            self.compile(kind, *use, "-no-pie", "-lm", "-o", str(program))
        return program

    @functools.lru_cache(maxsize=None)
    def recorded(self, kind: str, *arguments: str) -> recording.Recording:
        return recording.record(self.build(kind), *arguments)

    def generated(self, kind: str, name: str, *options: str, arguments: tuple[str, ...] = ()) -> Path:
        out = self.folder / name
        return out if out.exists() else recording.profgen(self.build(kind), self.recorded(kind, *arguments), out,
                                                          *options)

    def text(self, kind: str) -> Path:
        return self.generated(kind, re.sub(r"\W+", "-", kind) + "-text.prof", "--format=text")

    def merged(self) -> Path:
        out = self.folder / "merged.afdo"
        run("llvm-profdata-22", "merge", "--sample", "--extbinary", self.generated("lines", "lines.afdo"),
            self.generated("lines", "second.afdo", arguments=("second",)), "-o", out)
        return out

    def for_gcc(self) -> Path:
        ranges, old, out = (self.folder / name for name in ("gcc.ranges", "gcc.gcov704", "gcc.afdo"))
        if not old.exists():
            ranges.write_text(self.recorded("gcc").for_create_gcov())
            run("create_gcov", f"--binary={self.build('gcc')}", "--profiler=text", "--use_lbr=false",
                "--sample_threshold_frac=0", f"--profile={ranges}", f"--gcov={old}")
        run(SPROF42, "convert", old, "--to", "gcov2", "--for", "gcc-12", "--lossy", "-o", out)
        return out

    def right(self, title: str, kind: str, profile: Path) -> Row:
        consumer = "gcc-12" if kind == "gcc" else "llvm-22"
        optimised = None if self.quick else check(profile, self.build(kind, profile), 90, consumer)
        return Row(title, check(profile, self.build(kind), 95, consumer), optimised)

    def right_rows(self) -> Iterator[Row]:
        yield self.right("Lines", "lines", self.generated("lines", "lines.afdo"))
        yield self.right("Flow-sensitive", "flow-sensitive", self.generated("flow-sensitive", "fs.afdo"))
        yield self.right("Probes", "probes", self.generated("probes", "probes.afdo"))
        yield self.right("MD5 names", "lines", self.generated("lines", "md5.afdo", "--use-md5"))
        yield self.right("Two runs merged", "lines", self.merged())
        yield self.right("GCC 12, from create_gcov", "gcc", self.for_gcc())

    def applied(self, kind: str, profile: Path) -> int:
        """The sum of the counts that clang says it applies, with its salvaging of stale profiles left on."""
        remarks = profile.with_suffix(f".{kind}.remarks")
        if not remarks.exists():
            remarks.write_text(self.compile(kind, f"-fprofile-sample-use={profile}", "-Rpass-analysis=sample-profile",
                                            "-fno-caret-diagnostics", "-S", "-emit-llvm", "-o", "/dev/null"))
        return sum(map(int, re.findall(r"Applied (\d+) samples", remarks.read_text())))

    def written(self, name: str, profile: mistakes.Profile) -> Path:
        path = self.folder / f"{name}.prof"
        path.write_text(mistakes.write(profile))
        return path

    def wrong(self, title: str, rule: str, profile: Path, checked: str, used: str, right: Path) -> Row:
        """The profile is checked against one kind of build and used in one, where `right` is the yardstick."""
        applied = None if self.quick else 100 * self.applied(used, profile) / self.applied(used, right)
        return Row(title, check(profile, self.build(checked), 95), rule=rule, applied=applied)

    def wrong_rows(self) -> Iterator[Row]:
        starts = recording.start_lines(self.build("lines"), recording.instructions(self.build("lines")))
        parsed = {kind: mistakes.parse(self.text(kind).read_text()) for kind in ("lines", "probes")}
        rewritten = {kind: self.written(f"{kind}-rewritten", profile) for kind, profile in parsed.items()}
        for title, kind, mistake, rule in MISTAKES:
            if self.language == "C++" or mistake not in ONLY_FOR_CPLUSPLUS:
                profile = self.written(mistake.__name__, mistake(mistakes.Facts(starts, parsed[kind])))
                yield self.wrong(title, rule, profile, kind, kind, rewritten[kind])
        lines = self.text("lines")
        yield self.wrong("Probe profile, build without probes", "FIT-PROBE-KIND", self.text("probes"), "lines",
                         "lines", lines)
        yield self.wrong("Profiled with only `-gline-tables-only`", "FIT-BUILD", self.text("plain tables"),
                         "plain tables", "lines", lines)
        yield self.wrong("Profiled with only `-g`", "FIT-BUILD", self.text("plain -g"), "plain -g", "lines", lines)


def print_table(heads: tuple[str, str, str], rows: dict[str, list[Row]], second: Callable[[Row], str]) -> None:
    print(f"| {heads[0]} | " + " | ".join(f"{language}: {head}" for language in rows for head in heads[1:]) + " |")
    print("|---" + "|---:" * 2 * len(rows) + "|")
    for title in [row.title for row in max(rows.values(), key=len)]:
        found = [next((row for row in column if row.title == title), None) for column in rows.values()]
        print(f"| {title} | " + " | ".join(f"{row.verdict} | {second(row)}" if row else "- | -" for row in found)
              + " |")
    print()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, help="keep the builds and profiles here, and reuse them")
    parser.add_argument("--quick", action="store_true", help="compile nothing with a profile")
    options = parser.parse_args()
    if lacking():
        print("cannot run without", ", ".join(lacking()), file=sys.stderr)
        return 77
    with tempfile.TemporaryDirectory(prefix="sprof42-fit-") as scratch:
        subjects = [Subject(language, (options.keep or Path(scratch)).resolve(), options.quick) for language in SOURCES]
        right = {subject.language: list(subject.right_rows()) for subject in subjects}
        wrong = {subject.language: list(subject.wrong_rows()) for subject in subjects}
    print_table(("Right profile", "profiled", "optimised"), right, lambda row: str(row.optimised or "-"))
    print_table(("Mistake", "usable", "applied"), wrong,
                lambda row: "-" if row.applied is None else f"{row.applied:.1f}")
    faults = [f"{language}, {row.title}: {fault}" for rows in (right, wrong) for language in rows
              for row in rows[language] for fault in row.faults()]
    print("\n".join(faults), file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
