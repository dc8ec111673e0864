"""Makes the faithful profile of a program without sprof42, as if every instruction had been sampled.

For clang the producer is llvm-profgen. For GCC it is the code here, on top of llvm-symbolizer.
"""
import json
import re
from pathlib import Path
from typing import Any, NamedTuple, Optional

import profiles
from builds import Build, Refused, run
from profiles import Frame, Profile, Stack

PADDING = re.compile(r"(data16 |cs )*(nop|int3|xchg +%ax,%ax)")
GCC_CLONE = re.compile(r"(\.(part|isra|constprop|lto_priv)\.\d+|\.cold|\.localalias)+$")
LAMBDA = re.compile(r"\[[&=\w, ]*\]\(")

Place = dict[str, Any]  # a frame, as llvm-symbolizer gives it


class Instruction(NamedTuple):
    address: int
    symbol: str
    text: str
    callee: Optional[int]  # the address of the function that it calls, or jumps to


class Facts(NamedTuple):
    """The faithful profile, and what a mistake needs to know about the program."""
    profile: Profile
    starts: dict[str, int]
    symbols: dict[str, str]  # the suffixed symbol, for a function that has one


def disassembly(program: Path) -> list[Instruction]:
    found, symbol = [], ""
    for line in run("objdump", "-d", "--no-show-raw-insn", "-j", ".text", program).splitlines():
        if label := re.fullmatch(r"[0-9a-f]+ <(.+)>:", line):
            symbol = label[1]
        elif (row := re.fullmatch(r" +([0-9a-f]+):\t(.*)", line)) and not PADDING.match(row[2]):
            call = re.fullmatch(r"(?:call|jmp) +([0-9a-f]+) <[^+@]+>", row[2])
            found.append(Instruction(int(row[1], 16), symbol, row[2], int(call[1], 16) if call else None))
    return found


def profgen(program: Path, recording: Path, *options: str) -> str:
    out = recording.with_suffix(".profgen")
    run("llvm-profgen-22", f"--binary={program}", f"--unsymbolized-profile={recording}", "--use-offset=0",
        "--format=text", f"--output={out}", *options)
    if not out.read_bytes().isascii():
        raise Refused("llvm-profgen wrote a garbled name, as it may for an outlined part with probes")
    return out.read_text()


def for_clang(build: Build, code: list[Instruction]) -> Profile:
    calls = [f"{one.address:x}->{one.callee:x}:1" for one in code if one.callee]
    recording = build.folder / "everything.ranges"
    recording.write_text("\n".join([str(len(code)), *(f"{one.address:x}-{one.address:x}:1" for one in code),
                                    str(len(calls)), *calls, ""]))
    profile = profiles.parse(profgen(build.program, recording))
    return profile._replace(counts={stack: count for stack, count in profile.counts.items() if count})


def start_line(frame: Place) -> int:
    """GCC gives a lambda no start in the DWARF, so that comes from the source."""
    if frame["StartLine"] or not re.search(r"^operator\(\)|^_ZZ.*cl[EI]", frame["FunctionName"]):
        return int(frame["StartLine"])
    above = Path(frame["FileName"]).read_text().splitlines()[:frame["Line"]]
    return max((number for number, line in enumerate(above, 1) if LAMBDA.search(line)), default=0)


def gcc_stack(frames: list[Place], release: int) -> Stack:
    mask = 0 if release <= 12 else 0xffff if release <= 15 else 0xff
    return tuple(Frame(GCC_CLONE.sub("", frame["FunctionName"]), (frame["Line"] - start_line(frame)) % 65536,
                       frame["Discriminator"] & mask) for frame in reversed(frames))


def for_gcc(build: Build, code: list[Instruction], places: list[list[Place]]) -> Profile:
    profile = Profile({}, {}, {}, {})
    symbols = {one.address: one.symbol for one in code}
    for one, frames in zip(code, places):
        if frames[0]["Line"] and all(frame["FunctionName"] and "libgcc" not in frame["FileName"] for frame in frames):
            stack = gcc_stack(frames, build.plan.release)
            profile.counts[stack] = 1
            if one.callee in symbols and not symbols[one.callee].endswith(".cold"):
                profile.targets.setdefault(stack, {})[GCC_CLONE.sub("", symbols[one.callee])] = 1
    return profile


def facts(build: Build) -> Facts:
    def produce() -> tuple[str, dict[str, int], dict[str, str]]:
        code = disassembly(build.program)
        lines = run("llvm-symbolizer-22", f"--obj={build.program}", "--no-demangle", "--output-style=JSON",
                    stdin="".join(f"{one.address:#x}\n" for one in code))
        places = [json.loads(line)["Symbol"] for line in lines.splitlines()]
        profile = for_gcc(build, code, places) if build.plan.gcc else for_clang(build, code)
        starts = {GCC_CLONE.sub("", frame["FunctionName"]): start_line(frame) for frames in places for frame in frames}
        symbols = {GCC_CLONE.sub("", one.symbol): one.symbol for one in code if GCC_CLONE.search(one.symbol)}
        return profiles.write(profile), starts, symbols
    text, starts, symbols = build.remembered("faithful profile", produce)
    return Facts(profiles.parse(text), starts, symbols)
