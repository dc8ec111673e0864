"""A profile as a flat table of records, which is easy to change, and its text form."""
import collections
from collections.abc import Callable, Iterator
from typing import NamedTuple

TOTAL_FOR_EACH_COUNT = 8  # llvm-profgen weighs a total by the bytes of code, which a rewritten profile has lost


class Frame(NamedTuple):
    name: str
    line: int
    discriminator: int

    def location(self) -> str:
        return f"{self.line % 65536}.{self.discriminator}" if self.discriminator else str(self.line % 65536)


Stack = tuple[Frame, ...]  # outermost first; the last frame has the record's location


class Profile(NamedTuple):
    counts: dict[Stack, int]
    heads: dict[str, int]
    checksums: dict[str, int]
    targets: dict[Stack, dict[str, int]]


class Body(NamedTuple):
    name: str
    records: list[Stack]
    inlinees: dict[tuple[Frame, str], "Body"]

    def stacks(self) -> Iterator[Stack]:
        yield from self.records
        for inlinee in self.inlinees.values():
            yield from inlinee.stacks()


def spelled(stack: Stack) -> str:
    return " @ ".join(f"{frame.name}:{frame.location()}" for frame in stack)


def functions(profile: Profile) -> list[Body]:
    found: dict[str, Body] = {}
    for stack in sorted(profile.counts):
        body = found.setdefault(stack[0].name, Body(stack[0].name, [], {}))
        for call, callee in zip(stack, stack[1:]):
            body = body.inlinees.setdefault((call, callee.name), Body(callee.name, [], {}))
        body.records.append(stack)
    return list(found.values())


def bodies(outer: list[Body]) -> Iterator[Body]:
    for body in outer:
        yield body
        yield from bodies(list(body.inlinees.values()))


def parse(text: str) -> Profile:
    profile = Profile({}, {}, {}, {})
    names: list[str] = []
    calls: list[Frame] = []
    for line in text.splitlines():
        depth, words = len(line) - len(line.lstrip(" ")), line.split()
        if not depth:
            name, _, head = line.rsplit(":", 2)
            names, calls, profile.heads[name] = [name], [], int(head)
            continue
        del names[depth:], calls[depth - 1:]
        if words[0] == "!CFGChecksum:":
            profile.checksums[names[-1]] = int(words[1])
        elif not words[0].startswith("!"):
            offset, _, discriminator = words[0].rstrip(":").partition(".")
            frame = Frame(names[-1], int(offset), int(discriminator or 0))
            if not words[1].isdigit():
                calls.append(frame)
                names.append(line.split(" ", depth + 1)[-1].rpartition(":")[0])
                continue
            profile.counts[(*calls, frame)] = int(words[1])
            if targets := [word.rpartition(":") for word in words[2:]]:
                profile.targets[(*calls, frame)] = {name: int(count) for name, _, count in targets}
    return profile


def total(profile: Profile, stacks: list[Stack]) -> int:
    return TOTAL_FOR_EACH_COUNT * sum(profile.counts[stack] for stack in stacks)


def body_lines(profile: Profile, body: Body, indent: str) -> Iterator[str]:
    for stack in body.records:
        targets = "".join(f" {name}:{count}" for name, count in sorted(profile.targets.get(stack, {}).items()))
        yield f"{indent}{stack[-1].location()}: {profile.counts[stack]}{targets}\n"
    for (call, name), inlinee in body.inlinees.items():
        yield f"{indent}{call.location()}: {name}:{total(profile, list(inlinee.stacks()))}\n"
        yield from body_lines(profile, inlinee, indent + " ")
    if body.name in profile.checksums:
        yield f"{indent}!CFGChecksum: {profile.checksums[body.name]}\n"


def write(profile: Profile) -> str:
    return "".join(f"{body.name}:{total(profile, list(body.stacks()))}:{profile.heads.get(body.name, 1)}\n"
                   + "".join(body_lines(profile, body, " ")) for body in functions(profile))


def write_contexts(profile: Profile) -> str:
    """Each body becomes a calling context."""
    text = ""
    for body in bodies(functions(profile)):
        if body.records:
            calls = body.records[0][:-1]
            context = f"{spelled(calls)} @ {body.name}" if calls else body.name
            text += f"[{context}]:{total(profile, body.records)}:{profile.counts[body.records[0]]}\n"
            text += "".join(body_lines(profile, body._replace(inlinees={}), " "))
    return text


def with_stacks(profile: Profile, change: Callable[[Stack], Stack]) -> Profile:
    """Records that fall together keep the greatest count, as those of a line's instructions do."""
    counts: dict[Stack, int] = {}
    targets: dict[Stack, dict[str, int]] = collections.defaultdict(dict)
    for stack, count in profile.counts.items():
        changed = tuple(frame._replace(line=frame.line % 65536) for frame in change(stack))
        counts[changed] = max(count, counts.get(changed, 0))
        if stack in profile.targets:
            targets[changed].update(profile.targets[stack])
    return profile._replace(counts=counts, targets=dict(targets))


def with_frames(profile: Profile, change: Callable[[Frame], Frame]) -> Profile:
    return with_stacks(profile, lambda stack: tuple(map(change, stack)))


def with_names(profile: Profile, change: Callable[[str], str]) -> Profile:
    def renamed(table: dict[str, int]) -> dict[str, int]:
        return {change(name): number for name, number in table.items()}
    moved = with_frames(profile, lambda frame: frame._replace(name=change(frame.name)))
    return Profile(moved.counts, renamed(profile.heads), renamed(profile.checksums),
                   {stack: renamed(targets) for stack, targets in moved.targets.items()})
