#!/usr/bin/env python3
"""Builds the programs of `conform --producer`, and records each by running it one instruction at a time.

usage: conformance/producers/make_cases.py [CASE...]     needs x86-64 Linux, clang-22, lld-22, gcc-12 and binutils

A case is a folder in cases/. Its source and its expected*.prof are written, not generated. This script fills a folder
for each kind of build with `program` and with its recording in each form.
"""
import collections
import ctypes
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

CASES = Path(__file__).resolve().parent / "cases"
# With the code in the first segment, at address 0, every way to count addresses gives the same numbers.
COMMON = "-O2 -gdwarf-4 -nostdlib -fno-asynchronous-unwind-tables -fno-unroll-loops -Wl,--build-id=none"
LAYOUT = "-static-pie -Wl,-z,noseparate-code,-z,norelro"
KINDS = {"clang": "clang-22 -fdebug-info-for-profiling",
         "probes": "clang-22 -fpseudo-probe-for-profiling -fno-unique-internal-linkage-names",
         "gcc": "gcc-12 -fno-ipa-icf"}
BASE = 0x55d000000000  # where recordings have a position-independent program
PAGE = 4096
TRACE_ME, PEEK_USER, SINGLE_STEP, RIP = 0, 3, 9, 128


class Case(NamedTuple):
    kinds: str = "clang gcc"
    forms: str = "branches ranges counts"
    flags: str = LAYOUT
    source: str = ""  # the case whose source it shares


TABLE = {
    "plain": Case("clang gcc probes", "branches timer ranges counts"),
    "greatest": Case(), "arms": Case(), "indirect": Case(), "tail-call": Case(), "copied-calls": Case(),
    "alias": Case(), "methods": Case(),
    "inlined": Case("clang gcc probes"), "calls": Case("clang gcc probes"), "unrolled": Case("clang probes"),
    "one-line": Case("clang"), "inlined-twice": Case("clang"), "cold-part": Case("gcc"),
    "flow-sensitive": Case("clang", flags=f"{LAYOUT} -mllvm -enable-fs-discriminator"),
    "fixed-address": Case(forms="branches timer", flags="-static -fno-pie", source="plain"),
    "shifted-segment": Case("clang", "branches timer", "-static-pie -fuse-ld=lld", "plain"),
    **{name: Case(forms="timer", source="plain") for name in ("processes", "forked", "other-program")},
}


class Trace(NamedTuple):
    """All addresses are the program's own."""
    steps: list[int]
    branches: list[tuple[int, int]]
    functions: dict[int, str]  # by instruction
    base: int  # what loading adds
    mapping: tuple[int, int]  # the address and the file offset of the code's first page


def output(*words: str, folder: Path = CASES) -> str:
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def single_steps(program: Path) -> list[int]:
    ptrace = ctypes.CDLL(None).ptrace
    ptrace.argtypes, ptrace.restype = [ctypes.c_long] * 4, ctypes.c_long
    child = os.fork()
    if not child:
        ptrace(TRACE_ME, 0, 0, 0)
        os.execv(program, ["program"])
    steps = []
    while os.WIFSTOPPED(status := os.waitpid(child, 0)[1]) and os.WSTOPSIG(status) == signal.SIGTRAP:
        steps.append(ptrace(PEEK_USER, child, RIP, 0))
        ptrace(SINGLE_STEP, child, 0, 0)
    if status or not steps:
        sys.exit(f"{program} could not be traced to its end")
    return steps


def trace(program: Path) -> Trace:
    functions, name = {}, ""
    for line in output("objdump", "-d", "--no-show-raw-insn", str(program)).splitlines():
        if label := re.fullmatch(r"[0-9a-f]+ <(.+)>:", line):
            name = label[1]
        elif instruction := re.match(r" +([0-9a-f]+):", line):
            functions[int(instruction[1], 16)] = name
    following = dict(zip(functions, list(functions)[1:]))
    loaded = single_steps(program)
    shift = loaded[0] - min(at for at, name in functions.items() if name == "_start")
    steps = [at - shift for at in loaded]
    (segment,) = re.findall(r"LOAD +(\S+) (\S+) .* R E ", output("readelf", "-lW", str(program)))
    offset, address = (int(number, 16) // PAGE * PAGE for number in segment)
    return Trace(steps, [(at, to) for at, to in zip(steps, steps[1:]) if following.get(at) != to], functions,
                 BASE if shift else 0, (address, offset))


def mapping_event(run: Trace, pid: int, base: int, name: str = "program") -> str:
    address, offset = run.mapping
    return (f"PERF_RECORD_MMAP2 {pid}/{pid}: [{base + address:#x}({PAGE:#x}) @ {hex(offset) if offset else 0} "
            f"fe:00 {len(name)} 0]: r-xp /srv/{name}\n")


def branches(run: Trace) -> str:
    """One sample holds every branch, so that none is lost or counted twice."""
    records = "".join(f" {run.base + at:#x}/{run.base + to:#x}/P/-/-/0 " for at, to in reversed(run.branches))
    return f"{mapping_event(run, 100, run.base)}{run.base + run.steps[-1]:>16x}{records}\n"


def timer(run: Trace, case: str) -> str:
    """One sample for each instruction that ran. In some cases process 200 has those of `seldom`."""
    second_base = run.base + (1 << 24) * (case == "processes")
    text = "100 " + mapping_event(run, 100, run.base) + {
        "processes": "200 " + mapping_event(run, 200, second_base),
        "forked": "100 PERF_RECORD_FORK(200:200):(100:100)\n",
        "other-program": "200 " + mapping_event(run, 200, second_base, "another")}.get(case, "")
    for at in run.steps:
        in_second = run.functions[at] == "seldom" and case in ("processes", "forked", "other-program")
        if in_second:
            text += f"200     250000 cpu-clock:  {second_base + at:>16x}\n"
        if not in_second or case == "other-program":
            text += f"100     250000 cpu-clock:  {run.base + at:>16x}\n"
    return text


def counted(items: list[str]) -> str:
    counts = collections.Counter(items)
    return f"{len(counts)}\n" + "".join(f"{item}:{count}\n" for item, count in sorted(counts.items()))


def recordings(run: Trace, case: str) -> dict[str, str]:
    ranges = counted([f"{start:x}-{end:x}" for (_, start), (end, _) in zip(run.branches, run.branches[1:])])
    taken = counted([f"{at:x}->{to:x}" for at, to in run.branches])
    return {"branches": branches(run), "timer": timer(run, case), "ranges": ranges + taken,
            "counts": ranges + counted([f"{at:x}" for at in run.steps]) + taken}


def make(name: str, case: Case) -> None:
    (source,) = (CASES / (case.source or name)).glob("program.c*")
    for kind in case.kinds.split():
        program = CASES / name / kind / "program"
        program.parent.mkdir(exist_ok=True)
        output("as", "start.s", "-o", "start.o")
        output(*f"{KINDS[kind]} {COMMON} {case.flags}".split(), f"-ffile-prefix-map={CASES}=.", "start.o",
               str(source.relative_to(CASES)), "-o", str(program))
        (CASES / "start.o").unlink()
        made = recordings(trace(program), name)
        program.chmod(0o644)
        for form in case.forms.split():
            program.with_name(f"{form}.txt").write_text(made[form])


if __name__ == "__main__":
    for chosen in sys.argv[1:] or TABLE:
        make(chosen, TABLE[chosen])
