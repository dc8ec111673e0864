"""The location of every instruction and probe, from `sprof42 locate` and from llvm-profgen."""
import collections
import json
import re
from collections.abc import Callable
from pathlib import Path

import support

Locations = dict[int, list[str]]  # by address, each as "main:3 @ work:2.1"


def spelled(name: str, line: int, discriminator: int) -> str:
    return f"{name}:{line}.{discriminator}" if discriminator else f"{name}:{line}"


def disassembly(program: Path, option: str) -> list[str]:
    done = support.run("llvm-profgen-22", f"--binary={program}", "--show-disassembly-only", option,
                       "--perfscript=/dev/null", "--output=/dev/null")
    done.check_returncode()
    return done.stdout.decode().splitlines()


def ordinary_base(number: int) -> int:
    """SPEC.md section 12.1."""
    return 0 if number & 1 else number >> 1 & 31 | (number >> 2 & 0xfe0 if number & 64 else 0)


def profgen_lines(program: Path, decode: Callable[[int], int]) -> Locations:
    """The listing has the innermost frame first, and discriminators as they stand in the DWARF."""
    found: Locations = {}
    for line in disassembly(program, "--show-source-locations"):
        if instruction := re.match(r" +([0-9a-f]+):\t", line):
            frames = re.findall(r"(?<=\s)([\w.$]+):(\d+)(?:\.(\d+))?(?= @ |$)", line.rstrip())
            location = " @ ".join(spelled(name, int(offset), decode(int(number or 0)))
                                  for name, offset, number in reversed(frames))
            found[int(instruction[1], 16)] = [location] if location else []
    return found


def profgen_probes(program: Path) -> Locations:
    found: Locations = {}
    pending: list[str] = []
    for line in disassembly(program, "--show-pseudo-probe"):
        if probe := re.match(r" \[Probe\]:\tFUNC: (\S+) Index: (\d+) +(?:Discriminator: (\d+) +)?Type: \w+ *"
                             r"(?:Inlined: @ (.*))?", line):
            name, index, discriminator, callers = probe.groups()
            probe_text = spelled(name, int(index), int(discriminator or 0))
            pending.append(f"{callers.strip()} @ {probe_text}" if callers else probe_text)
        elif instruction := re.match(r" +([0-9a-f]+):\t", line):
            found[int(instruction[1], 16)], pending = sorted(pending), []
    return found


def located(program: Path, addresses: list[int], *options: str) -> Locations:
    done = support.sprof42("locate", "--binary", program, "--json", *options,
                           stdin="\n".join(f"{address:x}" for address in addresses).encode())
    found: Locations = collections.defaultdict(list)
    for entry in json.loads(done.stdout)["addresses"]:
        found[int(entry["address"], 16)] = sorted(
            " @ ".join(spelled(frame["function"], frame["line"], frame["discriminator"])
                       for frame in location["frames"]) for location in entry["locations"])
    return found


def disagreements(program: Path, kind: str) -> tuple[int, list[str]]:
    """How many instructions llvm-profgen gives a location, and each one about which `locate` differs."""
    decoders: dict[str, Callable[[int], int]] = {"lines": ordinary_base, "flow-sensitive": int, "gcc": lambda _: 0}
    theirs = profgen_probes(program) if kind == "probes" else profgen_lines(program, decoders[kind])
    ours = located(program, list(theirs), *["--probes"] * (kind == "probes"))
    return sum(map(bool, theirs.values())), [f"{address:#x}: {ours[address]} against {expected}"
                                             for address, expected in theirs.items() if ours[address] != expected]
