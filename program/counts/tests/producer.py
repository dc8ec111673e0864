"""A producer that shares nothing with sprof42: it disassembles, and asks llvm-symbolizer and llvm-profgen for places.

Its recordings are made up: each basic block gets a seeded count, and each direct call that of its block.
"""
import collections
import functools
import json
import random
import re
import tempfile
from pathlib import Path
from typing import Iterable, NamedTuple

import cli
import support

LINES = ("clang-22", "-gline-tables-only", "-fdebug-info-for-profiling")
PROBES = ("clang-22", "-g", "-fpseudo-probe-for-profiling")
FLOW_SENSITIVE = (*LINES, "-mllvm", "-enable-fs-discriminator")
GCC = ("gcc-12", "-gdwarf-4")
FUNCTIONS = ("leaf", "spin", "branchy", "other", "main")
BUILDS = tempfile.TemporaryDirectory(prefix="sprof42-builds-")

SOURCE = """\
volatile unsigned sink, table[16];
#define KEPT __attribute__((noinline))
static inline unsigned mix(unsigned x) {
    sink = x * sink + (x >> 3) * table[x & 15] + table[2] * table[3];
    return sink;
}
KEPT unsigned leaf(unsigned x) {
    sink = x;
    return sink * x + table[1];
}
KEPT void spin(unsigned n) {
#pragma clang loop unroll_count(4)
    for (unsigned i = 0; i < n; i++)
        sink = leaf(i);
}
KEPT unsigned branchy(unsigned x) {
    if (sink > x)
        table[0] = mix(x);
    else
        table[1] = leaf(x);
    sink = 3;
    return mix(sink);
}
KEPT unsigned other(unsigned x) {
    while (sink < x)
        sink += table[4] * table[5] + table[6];
    return sink;
}
int main(int argc, char **argv) {
    spin(argc * 1000);
    sink = branchy(argc);
    return other(argc) == 7;
}
"""

# The path from the top-level function: a name, a line offset or probe id, and a discriminator for each frame.
Place = tuple[tuple[str, int, int], ...]


class Instruction(NamedTuple):
    address: int
    function: str
    text: str


class Site(NamedTuple):
    place: Place
    factor: int = 1
    is_call: bool = True  # of a probe, only a call probe


def output(*words: support.Word, stdin: str = "") -> str:
    done = support.run(cli.tool(str(words[0])), *words[1:], stdin=stdin.encode())
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    return done.stdout.decode()


def ordinary(number: int) -> tuple[int, int]:
    """The base and the duplication factor, by SPEC.md 12.1."""
    fields = []
    for _ in range(2):
        if number & 1:
            value, bits = 0, 1
        elif number & 0x40:
            value, bits = (number >> 1 & 0x1f) | (number >> 2 & 0xfe0), 14
        else:
            value, bits = number >> 1 & 0x1f, 7
        fields.append(value)
        number >>= bits
    return fields[0], fields[1] or 1


class Program:
    def __init__(self, command: tuple[str, ...], source: str) -> None:
        self.command = command
        folder = Path(tempfile.mkdtemp(dir=BUILDS.name))
        self.path = folder / "app"
        (folder / "app.c").write_text(source)
        output(*command, "-O2", "-w", "-Wl,--build-id", folder / "app.c", "-o", self.path)
        self.has_probes = PROBES[-1] in command
        self.entries: dict[str, int] = {}
        self.code = []
        for address, name, body in re.findall(r"^(\w+) <(\w+)>:\n((?:.+\n)+)", output(
                "objdump", "-d", "--no-show-raw-insn", self.path), re.M):
            self.entries[name] = int(address, 16)
            listed = [Instruction(int(at, 16), name, text) for at, text in re.findall(r"^ +(\w+):\t(.*)", body, re.M)]
            while re.search(r"nop|xchg +%ax|int3", listed[-1].text) and len(listed) > 1:
                listed.pop()
            self.code += listed if name in FUNCTIONS else []

    @functools.cached_property
    def blocks(self) -> list[list[Instruction]]:
        targets = {int(at, 16) for item in self.code for at in re.findall(r"^j\w+ +(\w+) <", item.text)}
        blocks: list[list[Instruction]] = []
        for before, item in zip([None, *self.code], self.code):
            if not before or before.function != item.function or item.address in targets or \
                    before.text.startswith(("j", "ret")):
                blocks.append([])
            blocks[-1].append(item)
        return blocks

    @functools.cached_property
    def sites(self) -> dict[int, list[Site]]:
        return self.probes() if self.has_probes else self.lines()

    def lines(self) -> dict[int, list[Site]]:
        sites = {}
        for item, line in zip(self.code, output(
                "llvm-symbolizer-22", f"--obj={self.path}", "--output-style=JSON",
                stdin="".join(f"{item.address:#x}\n" for item in self.code)).splitlines()):
            frames = json.loads(line)["Symbol"][::-1]
            decoded = [(0, 1) if "gcc-12" in self.command else (frame["Discriminator"], 1)
                       if FLOW_SENSITIVE[-1] in self.command else ordinary(frame["Discriminator"]) for frame in frames]
            place = tuple((frame["FunctionName"], (frame["Line"] - frame["StartLine"]) % 65536, base)
                          for frame, (base, _) in zip(frames, decoded))
            sites[item.address] = [Site(place, decoded[-1][1])]
        return sites

    def probes(self) -> dict[int, list[Site]]:
        sites: dict[int, list[Site]] = collections.defaultdict(list)
        waiting = []
        for line in output("llvm-profgen-22", f"--binary={self.path}", "--show-disassembly-only", "--show-pseudo-probe",
                           "--output=/dev/null", "--perfscript=/dev/null").splitlines():
            if probe := re.search(r"FUNC: (\S+) Index: (\d+) +Type: (\w+)(.*)", line):
                callers = [(name, int(call), 0) for name, call in re.findall(r"@ (\S+):(\d+)", probe[4])]
                waiting.append(Site((*callers, (probe[1], int(probe[2]), 0)), is_call=probe[3] != "Block"))
            elif address := re.match(r" +(\w+):", line):
                sites[int(address[1], 16)], waiting = waiting, []
        return sites


@functools.lru_cache(maxsize=None)
def program(*command: str, source: str = SOURCE) -> Program:
    return Program(command, source)


class Recording(NamedTuple):
    ranges: dict[tuple[int, int], int]
    branches: dict[tuple[int, int], int]

    def lists(self, base: int = 0, autofdo: bool = False) -> str:
        def listed(joint: str, items: dict[tuple[int, int], int]) -> str:
            return f"{len(items)}\n" + "".join(f"{(a - base) % 2**64:x}{joint}{b - base:x}:{count}\n"
                                               for (a, b), count in items.items())
        return listed("-", self.ranges) + ("0\n" if autofdo else "") + listed("->", self.branches)


def recording(built: Program, seed: int = 1, functions: Iterable[str] = FUNCTIONS) -> Recording:
    """Each range ends at a call, if not before, as in a real recording."""
    made, chance = Recording({}, {}), random.Random(seed)
    for block in (block for block in built.blocks if block[0].function in functions):
        count, start = 100 * chance.randrange(10, 100), None
        for item in block:
            start = start or item.address
            callee = re.match(r"(?:call|jmp) +(\w+) <\w+>", item.text)
            if callee:
                made.branches[item.address, int(callee[1], 16)] = count
            if callee or item is block[-1]:
                made.ranges[start, item.address], start = count, None
    return made


class Profile(NamedTuple):
    records: dict[Place, int]
    targets: dict[tuple[Place, str], int]
    heads: dict[str, int]
    checksums: dict[str, str]

    def text(self) -> str:
        def body(path: Place, name: str) -> tuple[int, str]:
            depth, total, text = len(path), 0, ""
            here = sorted(place for place in self.records
                          if len(place) > depth and place[:depth] == path and place[depth][0] == name)
            for place in (place for place in here if len(place) == depth + 1):
                total += self.records[place]
                calls = "".join(f" {callee}:{count}" for (at, callee), count in self.targets.items() if at == place)
                text += f"{' ' * (depth + 1)}{location(place[-1])}: {self.records[place]}{calls}\n"
            for call, callee in sorted({(place[depth], place[depth + 1][0])
                                        for place in here if len(place) > depth + 1}):
                inner_total, inner = body((*path, call), callee)
                total += inner_total
                text += f"{' ' * (depth + 1)}{location(call)}: {callee}:{inner_total}\n{inner}"
            if self.checksums:
                text += f"{' ' * (depth + 1)}!CFGChecksum: {self.checksums[name]}\n"
            return total, text

        def location(frame: tuple[str, int, int]) -> str:
            return f"{frame[1]}.{frame[2]}" if frame[2] else f"{frame[1]}"

        bodies = {name: body((), name) for name in sorted({place[0][0] for place in self.records})}
        return "".join(f"{name}:{total}:{self.heads.get(name, 0)}\n{text}" for name, (total, text) in bodies.items())


def checksums(built: Program) -> dict[str, str]:
    section = built.path.with_suffix(".descriptors")
    output("objcopy", f"--dump-section=.pseudo_probe_desc={section}", built.path, built.path.with_suffix(".copy"))
    data, found = section.read_bytes(), {}
    while data:
        found[data[17:17 + data[16]].decode()] = str(int.from_bytes(data[8:16], "little"))
        data = data[17 + data[16]:]
    return found


def produce(built: Program, recorded: Recording, *choices: str) -> Profile:
    """`choices` are mistakes to make, or choices that right producers may make."""
    made = Profile({}, collections.Counter(), collections.Counter(), checksums(built) if built.has_probes else {})
    counts: dict[int, int] = collections.Counter()
    for (first, last), count in recorded.ranges.items():
        for address in range(first, last + 1):
            counts[address] += count
    sampled = {item.function for item in built.code if counts[item.address]}
    adds = built.has_probes != ("swap sum and greatest" in choices)
    for item in (item for item in built.code if item.function in sampled):
        for site in built.sites[item.address]:
            count = counts[item.address] * (1 if "no factor" in choices else site.factor)
            before = made.records.get(site.place, 0)
            made.records[site.place] = before + count if adds else max(before, count)

    names = {address: name for name, address in built.entries.items()}
    following = {item.address: after.address for item, after in zip(built.code, built.code[1:])}
    for (source, entry), count in recorded.branches.items():
        made.heads[names[entry]] += count
        source = following[source] if "return address" in choices else source
        for site in (site for site in built.sites.get(source, []) if site.is_call):
            made.targets[site.place, names[entry]] = \
                count + (0 if "last call wins" in choices else made.targets[site.place, names[entry]])
    for place in (place for place in made.records if len(place) == 1 and "not raised" not in choices):
        made.records[place] = max(made.records[place], sum(n for (at, _), n in made.targets.items() if at == place))
    if built.has_probes:
        made.heads.clear()
        made.heads.update({name: made.records.get(((name, 1, 0),), 0) for name in sampled})
    return made
