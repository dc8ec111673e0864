"""A recording without hardware support: callgrind counts every instruction and call of a program."""
import collections
import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple, Union

LOAD_ADDRESS = 0x400000  # of a program that GNU ld links with -no-pie for x86-64


def run(*words: Union[str, Path], stdin: str = "") -> "subprocess.CompletedProcess[str]":
    done = subprocess.run([str(word) for word in words], input=stdin, capture_output=True, text=True,
                          errors="replace")
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, words))} failed:\n{done.stderr[-3000:]}")
    return done


class Recording(NamedTuple):
    instructions: dict[int, int]  # how often each address ran
    calls: dict[tuple[int, int], int]

    def ranges(self) -> str:
        """As `llvm-profgen --unsymbolized-profile` reads it, with a range for each instruction."""
        return "".join([f"{len(self.instructions)}\n",
                        *(f"{at:x}-{at:x}:{count}\n" for at, count in sorted(self.instructions.items())),
                        f"{len(self.calls)}\n",
                        *(f"{at:x}->{to:x}:{count}\n" for (at, to), count in sorted(self.calls.items()))])

    def for_create_gcov(self) -> str:
        """`create_gcov --profiler=text --use_lbr=false` reads no ranges, then addresses and calls, as file offsets."""
        calls = [(at, to, count) for (at, to), count in sorted(self.calls.items()) if to in self.instructions]
        return "".join([f"0\n{len(self.instructions)}\n",
                        *(f"{at - LOAD_ADDRESS:x}:{count}\n" for at, count in sorted(self.instructions.items())),
                        f"{len(calls)}\n",
                        *(f"{at - LOAD_ADDRESS:x}->{to - LOAD_ADDRESS:x}:{count}\n" for at, to, count in calls)])


def record(program: Path, *arguments: str) -> Recording:
    """The program must be linked with -no-pie. Valgrind gets a copy without the DWARF that it may not know."""
    stripped, log = program.with_suffix(".stripped"), program.with_suffix(".callgrind")
    run("objcopy", "--strip-debug", program, stripped)
    run("valgrind", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no", "--compress-pos=no",
        "--compress-strings=no", "--skip-plt=no", f"--callgrind-out-file={log}", stripped, *arguments)
    recording = Recording(collections.Counter(), collections.Counter())
    own, call = False, None
    for line in log.read_text().splitlines():
        if line.startswith("ob="):
            own = line.endswith(stripped.name)
        elif line.startswith("calls="):
            count, target = line[len("calls="):].split()
            call = int(count), int(target, 16)
        elif line.startswith("0x"):
            address, cost = line.split()
            if own and call:
                recording.calls[int(address, 16), call[1]] += call[0]
            elif own:
                recording.instructions[int(address, 16)] += int(cost)
            call = None
    return recording


def profgen(program: Path, recording: Recording, out: Path, *options: str) -> Path:
    ranges = out.with_suffix(".ranges")
    ranges.write_text(recording.ranges())
    run("llvm-profgen-22", f"--binary={program}", f"--unsymbolized-profile={ranges}", "--use-offset=0",
        f"--output={out}", *options)
    return out


def instructions(program: Path) -> list[int]:
    listing = run("llvm-objdump-22", "-d", "--no-show-raw-insn", "-j", ".text", program).stdout
    return [int(address, 16) for address in re.findall(r"^ +([0-9a-f]+):", listing, re.M)]


def start_lines(program: Path, addresses: list[int]) -> dict[str, int]:
    """Of every function that has code at these addresses, as llvm-symbolizer gives them."""
    lines = run("llvm-symbolizer-22", f"--obj={program}", "--no-demangle", "--output-style=JSON",
                stdin="".join(f"{address:#x}\n" for address in addresses)).stdout.splitlines()
    return {frame["FunctionName"]: frame["StartLine"] for line in lines for frame in json.loads(line)["Symbol"]}
