"""Seeded text profiles in no particular order, made without the codec."""
import random

KINDS = ("classic", "plain", "probes", "contexts", "context-probes", "vtables")


class Maker:
    """`classic` stays within what LLVM 3.8 reads and the GCC format holds."""

    def __init__(self, seed: int, kind: str) -> None:
        self.random = random.Random(f"{kind} {seed}")
        self.kind = kind
        self.probes = kind.endswith("probes")
        self.contexts = kind.startswith("context")
        self.names = [f"{stem}{n}" for stem in ("_Z3run", "f", "F", "g.part.") for n in range(40)]
        if kind != "classic":
            self.names += ["h.__uniq.77", "größe", "with space"]

    def count(self) -> int:
        """Often tied, and on both sides of each ULEB128 width."""
        if self.random.random() < 0.4:
            return self.random.randrange(4)
        return (1 << 7 * self.random.randrange(1, 7)) + self.random.randrange(-2, 2)

    def locations(self, most: int) -> list[str]:
        lines = range(1, 200) if self.probes else [*range(150), 65530, 65535]
        suffixes = [""] if self.probes else ["", "", ".1", ".2", ".300"]
        return [f"{line}{self.random.choice(suffixes)}" for line in self.random.sample(lines, most)]

    def pairs(self, names: list[str], least: int) -> str:
        return "".join(f" {name}:{self.count()}" for name in self.random.sample(names, self.random.randint(least, 3)))

    def body(self, name: str, depth: int) -> tuple[int, str]:
        indent, total, items = " " * depth, 0, []
        for place in self.locations(self.random.randint(1, 5)):
            count = self.count() + (self.kind == "classic")
            total += count
            items.append(f"{indent}{place}: {count}{self.pairs(self.names, 0)}\n")
            if self.kind == "vtables" and self.random.random() < 0.3:
                items.append(f"{indent}{place}: vtables{self.pairs(['_ZTV1A', '_ZTV1B', '_ZTV2AB'], 1)}\n")
        if depth < 5 and not self.contexts:
            # A location with both vtable counts and inlinees would be written twice by LLVM 22.
            for place in self.locations(self.random.choice((0, 0, 1, 2))):
                place = place.split(".")[0] + ".9" if self.kind == "vtables" else place
                siblings = 1 if self.kind == "classic" else self.random.randint(1, 2)
                for callee in self.random.sample(self.names, siblings):
                    below, lines = self.body(callee, depth + 1)
                    total += below
                    items.append(f"{indent}{place}: {callee}:{below}\n{lines}")
        if self.probes:
            items.append(f"{indent}!CFGChecksum: {(self.names.index(name) + 1) * 0x100010001}\n")
        else:
            self.random.shuffle(items)
        return total, "".join(items)

    def profile(self) -> bytes:
        functions = []
        for name in self.random.sample(self.names, 25):
            for serial in range(self.random.randint(1, 3) if self.contexts else 1):
                total, lines = self.body(name, 1)
                callers = "".join(f"{self.random.choice(self.names[:3])}:{at} @ " for at in self.locations(serial))
                key = f"[{callers}{name}]" if self.contexts else name
                functions.append(f"{key}:{total}:{self.count()}\n{lines}")
        return "".join(functions).encode()


def profile(seed: int, kind: str) -> bytes:
    return Maker(seed, kind).profile()
