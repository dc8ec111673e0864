"""The data model, its meaning and its summary, as SPEC.md defines them.

A name is a str of Latin-1 characters, one per byte, so that str order is bytewise order.
"""
import re
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Iterator, Optional

MAX32 = 2**32 - 1
MAX64 = 2**64 - 1
HASH = "\0"  # before digits, a name that is known only by that hash; no real name has a NUL
CUTOFFS = (10000, *range(100000, 1000000, 100000), 950000, 990000, 999000, 999900, 999990, 999999)

Location = tuple[int, int]
Context = tuple[tuple[str, Location], ...]


@dataclass
class Record:
    """A body record with its call targets, or a vtable site with its vtable counts."""
    location: Location
    count: int
    targets: list[tuple[str, int]]


@dataclass
class Body:
    name: str
    total: int
    head: int = 0
    location: Location = (0, 0)
    context: Context = ()  # with the function itself as the last frame
    records: list[Record] = field(default_factory=list)
    sites: list[Record] = field(default_factory=list)
    inlinees: list["Body"] = field(default_factory=list)
    checksum: Optional[int] = None
    attributes: int = 0
    timestamp: int = 0
    nesting: int = 1  # above 1, an empty inlinee that is inlined into itself to that depth

    def walk(self) -> Iterator["Body"]:
        yield self
        for inlinee in self.inlinees:
            yield from inlinee.walk()

    def key(self) -> Context:
        return self.context or ((self.name, (0, 0)),)


@dataclass
class Profile:
    functions: list[Body] = field(default_factory=list)
    symbols: list[str] = field(default_factory=list)
    flags: set[str] = field(default_factory=set)  # "fs", "partial", "preinlined"
    files: dict[str, str] = field(default_factory=dict)  # source paths by name

    def bodies(self) -> Iterator[Body]:
        return (body for function in self.functions for body in function.walk())

    def names(self) -> list[str]:
        found = {body.name for body in self.bodies()}
        found |= {name for body in self.bodies() for item in body.records + body.sites for name, _ in item.targets}
        return sorted(found | {name for function in self.functions for name, _ in function.context})

    def features(self) -> set[str]:
        return self.flags | {feature for feature, present in {
            "contexts": any(function.context for function in self.functions),
            "probes": any(function.checksum is not None for function in self.functions),
            "attributes": any(body.attributes for body in self.bodies()),
            "preinlined": any(body.attributes & 2 for body in self.bodies()),
            "vtables": any(body.sites for body in self.bodies()),
            "symbols": bool(self.symbols),
            "files": any(name in self.files for name in self.names()),
            "timestamps": any(function.timestamp for function in self.functions),
        }.items() if present}


def parse_location(text: str) -> Location:
    line, _, discriminator = text.partition(".")
    return int(line or 0), int(discriminator or 0)


def parse(notation: str, rename: dict[str, str]) -> Profile:
    """Reads the recipes' notation: tidy text with | between lines, and the extra lines `+FLAG`,
    `=SYMBOL`, `@NAME=PATH`, `!Timestamp: N` and `!Nesting: N`. `rename` gives the names that it cannot spell."""
    def name(word: str) -> str:
        return rename.get(word, word)

    def pairs(words: list[str]) -> list[tuple[str, int]]:
        return [(name(word.rpartition(":")[0]), int(word.rpartition(":")[2])) for word in words]

    profile = Profile()
    stack: list[Body] = []
    for line in filter(None, notation.split("|")):
        del stack[len(line) - len(line.lstrip(" ")):]
        first, *words = line.split()
        if line[0] == "+":
            profile.flags.add(line[1:])
        elif line[0] == "=":
            profile.symbols.append(name(line[1:]))
        elif line[0] == "@":
            owner, _, path = line[1:].partition("=")
            profile.files[name(owner)] = path
        elif not stack:
            key, total, head = line.rsplit(":", 2)
            frames = [frame.partition(":") for frame in key[1:-1].split(" @ ")] if key[0] == "[" else []
            context = tuple((name(frame[0]), parse_location(frame[2])) for frame in frames)
            stack.append(Body(context[-1][0] if context else name(key), int(total), int(head), context=context))
            profile.functions.append(stack[0])
        elif first[0] == "!":
            setattr(stack[-1], first[1:-1].lower().removeprefix("cfg"), int(words[0]))
        elif words[0] == "vtables":
            stack[-1].sites.append(Record(parse_location(first[:-1]), 0, pairs(words[1:])))
        elif words[0].isdigit():
            stack[-1].records.append(Record(parse_location(first[:-1]), int(words[0]), pairs(words[1:])))
        else:
            stack.append(Body(*pairs(words)[0], location=parse_location(first[:-1])))
            stack[-2].inlinees.append(stack[-1])
    return profile


def sort(profile: Profile, by_name: bool = False) -> Profile:
    """Puts it in canonical order, keeping repeats. The GCC format orders `by_name` alone."""
    profile.functions.sort(key=lambda function: (0 if by_name else -function.total, function.key()))
    profile.symbols.sort()
    for body in profile.bodies():
        body.inlinees.sort(key=lambda inlinee: (inlinee.location, inlinee.name))
        for items in (body.records, body.sites):
            items.sort(key=lambda item: item.location)
        for record in body.records:
            record.targets.sort(key=lambda target: (0 if by_name else -target[1], target[0]))
        for site in body.sites:
            site.targets.sort()
    return profile


def add_records(records: list[Record]) -> list[Record]:
    counts: Counter[Location] = Counter()
    targets: dict[Location, Counter[str]] = {record.location: Counter() for record in records}
    for record in records:
        counts[record.location] += record.count
        for name, count in record.targets:
            targets[record.location][name] += count
    return [Record(location, min(counts[location], MAX64), [(name, min(n, MAX64)) for name, n in called.items()])
            for location, called in targets.items()]


def add_bodies(bodies: list[Body]) -> list[Body]:
    united: dict[tuple[Location, Context], Body] = {}
    for body in bodies:
        first = united.setdefault((body.location, body.key()), body)
        if first is not body:
            first.total = min(first.total + body.total, MAX64)
            first.head = min(first.head + body.head, MAX64)
            first.timestamp = min(filter(None, (first.timestamp, body.timestamp)), default=0)
            first.records += body.records
            first.sites += body.sites
            first.inlinees += body.inlinees
    for body in united.values():
        body.records, body.sites = add_records(body.records), add_records(body.sites)
        body.inlinees = add_bodies(body.inlinees)
    return list(united.values())


def meaning(written: Profile, derive_totals: bool = False) -> Profile:
    """What a file with these items means: repeats added, in canonical order."""
    profile = deepcopy(written)
    contexts = "contexts" in profile.features()
    for function in profile.functions if contexts else []:
        function.context = (*function.context[:-1], (function.name, (0, 0)))
    profile.functions = add_bodies(profile.functions)
    profile.symbols = list(set(profile.symbols))
    profile.files = {name: path for name, path in profile.files.items() if name in profile.names()}
    for body in profile.bodies():
        if derive_totals:
            body.total = min(sum(record.count for part in body.walk() for record in part.records), MAX64)
        if body not in profile.functions:
            body.head = 0
    return sort(profile)


def summary(written: Profile, release: float, cutoffs: tuple[int, ...]) -> tuple[list[int], list[list[int]]]:
    """The five leading numbers, and the entries, by the method of that release."""
    def counts_of(body: Body) -> Iterator[int]:
        yield from (record.count for record in body.records)
        for inlinee in body.inlinees if release >= 9 else []:
            if release < 15 or not inlinee.attributes & 4:
                yield from counts_of(inlinee)

    functions = deepcopy(written.functions)
    for function in functions:
        function.context = ()
    functions = add_bodies(functions)
    counts = [count for function in functions for count in counts_of(function)]
    total = sum(counts) % 2**64
    groups = sorted(Counter(counts).items())
    reached = seen = last = 0
    entries = []
    for cutoff in cutoffs:
        while groups and reached < total * cutoff // 1000000:
            last, size = groups.pop()
            reached, seen = (reached + last * size) % 2**64, seen + size
        entries.append([cutoff, last, seen])
    heads = [function.head for function in functions]
    return [total, max(counts, default=0), max(heads, default=0), len(counts), len(functions)], entries


def fits_text(profile: Profile) -> bool:
    """Whether text holds it, in a file of modest size. It errs towards no on odd names."""
    if profile.flags or profile.symbols or not profile.functions:
        return False
    if "probes" in profile.features() and not any(function.checksum for function in profile.functions):
        return False
    inlinees = [inlinee for body in profile.bodies() for inlinee in body.inlinees]
    if any(inlinee.nesting > 1 or re.match(r"\d|vtables ", inlinee.name) for inlinee in inlinees):
        return False
    return not any(len(name) > 4096 or re.search(r"^$|^[\0 #\[:]|^\xef\xbb\xbf|[\r\n\t]| $|:\d+ ", name)
                   for name in profile.names())
