"""Small seeded profiles as trees, for models of what the command does with them. Ties and zeros are common."""
import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Iterator

NAMES = "abcde"
Location = tuple[int, int]
LOCATIONS = [(1, 0), (1, 2), (2, 0), (3, 0)]


@dataclass
class Body:
    name: str
    total: int = 0
    location: Location = (0, 0)
    counts: Counter[Location] = field(default_factory=Counter)
    targets: Counter[tuple[Location, str]] = field(default_factory=Counter)
    inlinees: list["Body"] = field(default_factory=list)
    checksum: int = 0
    attributes: int = 0
    head: int = 0
    callers: str = ""  # of a context, such as "a:1 @ "

    def walk(self, chain: str = "") -> Iterator[tuple[str, "Body"]]:
        """It and all below it, each with its chain, such as "a:3 > b"."""
        chain = f"{chain}:{spelt(self.location)} > {self.name}" if chain else self.callers + self.name
        yield chain, self
        for inlinee in self.inlinees:
            yield from inlinee.walk(chain)

    def weight(self) -> int:
        return sum(self.counts.values()) + sum(inlinee.weight() for inlinee in self.inlinees)

    def calls(self, location: Location) -> list[tuple[str, int]]:
        found = [(name, count) for (at, name), count in self.targets.items() if at == location]
        return sorted(found, key=lambda call: (-call[1], call[0]))

    def lines(self, indent: str = " ") -> Iterator[str]:
        for at, count in sorted(self.counts.items()):
            yield f"{indent}{spelt(at)}: {count}" + "".join(f" {name}:{n}" for name, n in self.calls(at))
        for inlinee in self.inlinees:
            yield f"{indent}{spelt(inlinee.location)}: {inlinee.name}:{inlinee.total}"
            yield from inlinee.lines(indent + " ")
        if self.checksum:
            yield f"{indent}!CFGChecksum: {self.checksum}"
        if self.attributes:
            yield f"{indent}!Attributes: {self.attributes}"


def spelt(location: Location) -> str:
    return f"{location[0]}.{location[1]}".removesuffix(".0")


def bodies(functions: list[Body]) -> list[tuple[str, Body]]:
    return [item for function in functions for item in function.walk()]


def text(functions: list[Body], contexts: bool = False) -> str:
    """In canonical order, unless contexts have equal totals."""
    lines = []
    for function in sorted(functions, key=lambda function: (-function.total, function.name)):
        key = f"[{function.callers}{function.name}]" if contexts else function.name
        lines += [f"{key}:{function.total}:{function.head}", *function.lines()]
    return "".join(line + "\n" for line in lines)


def random_body(chance: random.Random, name: str, depth: int, location: Location = (0, 0)) -> Body:
    body = Body(name, location=location)
    for at in chance.sample(LOCATIONS, chance.randrange(4)):
        body.counts[at] = chance.choice((0, 1, 1, 5, 40, 300))
        for target in chance.sample(NAMES + "z", chance.randrange(3)):
            body.targets[at, target] = chance.choice((1, 2, 2, 9))
    sites = {(chance.choice(LOCATIONS), chance.choice(NAMES)) for _ in range(chance.randrange(depth + 2) * bool(depth))}
    body.inlinees = [random_body(chance, callee, depth - 1, at) for at, callee in sorted(sites)]
    body.total = chance.choice((0, 7, body.weight(), body.weight(), body.weight() + 50))
    return body


def random_profile(seed: int, contexts: bool = False) -> list[Body]:
    """The largest total comes first."""
    chance = random.Random(seed)
    keys = [(callers, name) for name in NAMES for callers in (("", "a:1 @ ", "b:2.1 @ a:1 @ ") if contexts else ("",))]
    functions = []
    for number, (callers, name) in enumerate(chance.sample(keys, 6 if contexts else 4)):
        function = random_body(chance, name, 2)
        function.head, function.callers = chance.randrange(9), callers
        if contexts:
            function.total += number - function.total % 6
        functions.append(function)
    return sorted(functions, key=lambda function: (-function.total, function.name))
