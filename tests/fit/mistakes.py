"""The mistakes of a producer, each as a change to a right text profile."""
import collections
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .recording import run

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


class Facts(NamedTuple):
    """What a mistake needs to know about the program."""
    starts: dict[str, int]
    profile: Profile


def parse(text: str) -> Profile:
    profile = Profile({}, {}, {})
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
            if words[1].isdigit():
                profile.counts[(*calls, frame)] = int(words[1])
            else:
                calls.append(frame)
                names.append(words[1].rpartition(":")[0])
    return profile


def body_lines(profile: Profile, name: str, counts: dict[Stack, int], depth: int) -> Iterator[str]:
    indent = " " * (depth + 1)
    inlinees: dict[tuple[str, str], dict[Stack, int]] = collections.defaultdict(dict)
    for stack, count in counts.items():
        if len(stack) == depth + 1:
            yield f"{indent}{stack[depth].location()}: {count}\n"
        else:
            inlinees[stack[depth].location(), stack[depth + 1].name][stack] = count
    for (location, callee), inner in inlinees.items():
        yield f"{indent}{location}: {callee}:{TOTAL_FOR_EACH_COUNT * sum(inner.values())}\n"
        yield from body_lines(profile, callee, inner, depth + 1)
    if name in profile.checksums:
        yield f"{indent}!CFGChecksum: {profile.checksums[name]}\n"


def write(profile: Profile) -> str:
    """Call targets are left out."""
    functions: dict[str, dict[Stack, int]] = collections.defaultdict(dict)
    for stack, count in profile.counts.items():
        functions[stack[0].name][stack] = count
    return "".join(f"{name}:{TOTAL_FOR_EACH_COUNT * sum(counts.values())}:{profile.heads.get(name, 1)}\n"
                   + "".join(body_lines(profile, name, counts, 0)) for name, counts in functions.items())


def with_stacks(profile: Profile, change: Callable[[Stack], Stack]) -> Profile:
    """Records that fall together keep the greatest count, as those of a line's instructions do."""
    counts: dict[Stack, int] = {}
    for stack, count in profile.counts.items():
        changed = tuple(frame._replace(line=frame.line % 65536) for frame in change(stack))
        counts[changed] = max(count, counts.get(changed, 0))
    return profile._replace(counts=counts)


def with_frames(profile: Profile, change: Callable[[Frame], Frame]) -> Profile:
    return with_stacks(profile, lambda stack: tuple(map(change, stack)))


def with_names(profile: Profile, change: Callable[[str], str]) -> Profile:
    counts = with_frames(profile, lambda frame: frame._replace(name=change(frame.name))).counts
    return Profile(counts, {change(name): head for name, head in profile.heads.items()},
                   {change(name): checksum for name, checksum in profile.checksums.items()})


def with_inlinee_names(profile: Profile, *options: str) -> Profile:
    names = sorted({frame.name for stack in profile.counts for frame in stack})
    new = dict(zip(names, run("llvm-cxxfilt-22", *options, stdin="\n".join(names) + "\n").stdout.splitlines()))
    if options:
        new = {old: identifier(name) for old, name in new.items()}
    return with_stacks(profile, lambda stack: (stack[0], *(f._replace(name=new[f.name]) for f in stack[1:])))


def identifier(qualified: str) -> str:
    while (shorter := re.sub(r"(?<!operator)(?<!operator<)<[^<>]*>", "", qualified)) != qualified:
        qualified = shorter
    return qualified.split("::")[-1].strip()


def hottest(profile: Profile, depth: int) -> str:
    """The function with the greatest counts, at top level for depth 0 and among its own records for -1."""
    sums: collections.Counter[str] = collections.Counter()
    for stack, count in profile.counts.items():
        sums[stack[depth].name] += count
    return sums.most_common(1)[0][0]


def source_line(facts: Facts, frame: Frame) -> int:
    return (facts.starts.get(frame.name, 0) + frame.line) % 65536


# ---- Lines ----

def absolute_lines(facts: Facts) -> Profile:
    return with_frames(facts.profile, lambda frame: frame._replace(line=source_line(facts, frame)))


def start_one_line_late(facts: Facts) -> Profile:
    return with_frames(facts.profile, lambda frame: frame._replace(line=frame.line - 1))


def hottest_source_moved(facts: Facts) -> Profile:
    """Since the recording, seven lines were removed from the start of the hottest function's body."""
    name = hottest(facts.profile, 0)
    return with_frames(facts.profile, lambda f: f._replace(line=f.line + 7) if f.name == name and 0 < f.line < 32768
                       else f)


def discriminators_encoded(facts: Facts) -> Profile:
    def encoded(base: int) -> int:
        return base << 1 if base < 32 else (base & 31) << 1 | 64 | base >> 5 << 7
    return with_frames(facts.profile, lambda frame: frame._replace(discriminator=encoded(frame.discriminator)))


def discriminators_dropped(facts: Facts) -> Profile:
    return with_frames(facts.profile, lambda frame: frame._replace(discriminator=0))


def stacks_reversed(facts: Facts) -> Profile:
    return with_stacks(facts.profile, lambda stack: stack[::-1])


def stacks_ignored(facts: Facts) -> Profile:
    return with_stacks(facts.profile, lambda stack: (stack[-1]._replace(
        name=stack[0].name, line=source_line(facts, stack[-1]) - facts.starts.get(stack[0].name, 0)),))


def keyed_by_callee_line(facts: Facts) -> Profile:
    return with_stacks(facts.profile, lambda stack: (
        *(inner._replace(name=outer.name) for outer, inner in zip(stack, stack[1:])), stack[-1]))


# ---- Names ----

def short_inlinee_names(facts: Facts) -> Profile:
    return with_inlinee_names(facts.profile, "--no-params")


def demangled_inlinee_names(facts: Facts) -> Profile:
    return with_inlinee_names(facts.profile)


def signature_changed(facts: Facts) -> Profile:
    """At the recording, the hottest function had one more parameter."""
    hot = hottest(facts.profile, 0)
    return with_names(facts.profile, lambda name: name + "i" if name == hot else name)


def other_source_path(facts: Facts) -> Profile:
    return with_names(facts.profile, lambda name: re.sub(r"\.__uniq\.\d+", ".__uniq.12345", name))


# ---- Probes ----

def probe_ids_from_0(facts: Facts) -> Profile:
    return with_frames(facts.profile, lambda frame: frame._replace(line=frame.line - 1))


def call_probes_packed(facts: Facts) -> Profile:
    direct_call = 7 | 100 << 19 | 2 << 26
    return with_stacks(facts.profile, lambda stack: (
        *(frame._replace(line=1, discriminator=direct_call | frame.line << 3) for frame in stack[:-1]), stack[-1]))


def checksums_left_out(facts: Facts) -> Profile:
    return facts.profile._replace(checksums={})
