"""The mistakes of a producer, each as a change to a faithful profile."""
import collections
import re
from collections.abc import Callable
from typing import NamedTuple

from builds import run
from generator import Plan
from producer import Facts
from profiles import Frame, Profile, with_frames, with_names, with_stacks


def hottest(profile: Profile) -> str:
    sums: collections.Counter[str] = collections.Counter()
    for stack, count in profile.counts.items():
        sums[stack[0].name] += count
    return sums.most_common(1)[0][0]


def source_line(facts: Facts, frame: Frame) -> int:
    return (facts.starts.get(frame.name, 0) + frame.line) % 65536


def identifier(qualified: str) -> str:
    while (shorter := re.sub(r"(?<!operator)(?<!operator<)<[^<>]*>", "", qualified)) != qualified:
        qualified = shorter
    return qualified.split("::")[-1].strip()


def with_inlinee_names(profile: Profile, change: Callable[[str], str], *options: str) -> Profile:
    names = sorted({frame.name for stack in profile.counts for frame in stack})
    new = dict(zip(names, map(change, run("c++filt", *options, stdin="\n".join(names) + "\n").splitlines())))
    return with_stacks(profile, lambda stack: (stack[0], *(f._replace(name=new[f.name]) for f in stack[1:])))


# ---- Lines ----

def absolute_lines(facts: Facts) -> Profile:
    return with_frames(facts.profile, lambda frame: frame._replace(line=source_line(facts, frame)))


def start_one_line_late(facts: Facts) -> Profile:
    return with_frames(facts.profile, lambda frame: frame._replace(line=frame.line - 1))


def source_moved(facts: Facts) -> Profile:
    """Since the recording, seven lines were removed from the start of the hottest function's body."""
    name = hottest(facts.profile)
    return with_frames(facts.profile, lambda f: f._replace(line=f.line + 7) if f.name == name and 0 < f.line < 32768
                       else f)


def discriminators_encoded(facts: Facts) -> Profile:
    def encoded(base: int) -> int:
        return base << 1 if base < 32 else (base & 31) << 1 | 64 | base >> 5 << 7
    return with_frames(facts.profile, lambda frame: frame._replace(discriminator=encoded(frame.discriminator)))


def discriminators_dropped(facts: Facts) -> Profile:
    return with_frames(facts.profile, lambda frame: frame._replace(discriminator=0))


def call_discriminators_dropped(facts: Facts) -> Profile:
    return with_stacks(facts.profile, lambda stack: (*(f._replace(discriminator=0) for f in stack[:-1]), stack[-1]))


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
    return with_inlinee_names(facts.profile, identifier, "--no-params")


def demangled_inlinee_names(facts: Facts) -> Profile:
    return with_inlinee_names(facts.profile, str)


def signature_changed(facts: Facts) -> Profile:
    """At the recording, the hottest function had one more parameter."""
    hot = hottest(facts.profile)
    return with_names(facts.profile, lambda name: re.sub(r"^_Z[^.]+", r"\g<0>i", name) if name == hot else name)


def other_source_path(facts: Facts) -> Profile:
    return with_names(facts.profile, lambda name: re.sub(r"\.__uniq\.\d+", ".__uniq.12345", name))


def suffixes_kept(facts: Facts) -> Profile:
    """A function that has a clone or a cold part is under the symbol of that."""
    return with_stacks(facts.profile, lambda stack: (
        stack[0]._replace(name=facts.symbols.get(stack[0].name, stack[0].name)), *stack[1:]))


def suffixes_cut(facts: Facts) -> Profile:
    return with_names(facts.profile, lambda name: name.partition(".")[0])


# ---- Probes ----

def probe_ids_from_0(facts: Facts) -> Profile:
    return start_one_line_late(facts)


def call_probes_packed(facts: Facts) -> Profile:
    direct_call = 7 | 100 << 19 | 2 << 26
    return with_stacks(facts.profile, lambda stack: (
        *(frame._replace(line=1, discriminator=direct_call | frame.line << 3) for frame in stack[:-1]), stack[-1]))


def checksums_left_out(facts: Facts) -> Profile:
    return facts.profile._replace(checksums={})


def checksum_stale(facts: Facts) -> Profile:
    hot = hottest(facts.profile)
    return facts.profile._replace(checksums={name: checksum ^ (name == hot)
                                             for name, checksum in facts.profile.checksums.items()})


class Mistake(NamedTuple):
    make: Callable[[Facts], Profile]
    kinds: str  # the kinds of profile in which a producer can make it


MISTAKES = {mistake.make.__name__: mistake for mistake in (
    Mistake(absolute_lines, "lines flow-sensitive gcc"),
    Mistake(start_one_line_late, "lines flow-sensitive gcc"),
    Mistake(source_moved, "lines flow-sensitive gcc"),
    Mistake(discriminators_encoded, "lines"),
    Mistake(discriminators_dropped, "lines flow-sensitive gcc"),
    Mistake(call_discriminators_dropped, "lines flow-sensitive gcc"),
    Mistake(stacks_reversed, "lines flow-sensitive gcc probes"),
    Mistake(stacks_ignored, "lines flow-sensitive gcc"),
    Mistake(keyed_by_callee_line, "lines flow-sensitive gcc"),
    Mistake(short_inlinee_names, "lines flow-sensitive gcc"),
    Mistake(demangled_inlinee_names, "lines gcc"),
    Mistake(signature_changed, "lines flow-sensitive gcc probes"),
    Mistake(other_source_path, "lines flow-sensitive probes"),
    Mistake(suffixes_kept, "gcc"),
    Mistake(suffixes_cut, "lines flow-sensitive gcc probes"),
    Mistake(probe_ids_from_0, "probes"),
    Mistake(call_probes_packed, "probes"),
    Mistake(checksums_left_out, "probes"),
    Mistake(checksum_stale, "probes"),
)}


def kind(plan: Plan) -> str:
    return "gcc" if plan.gcc else next((flag for flag in ("probes", "flow-sensitive") if flag in plan.flags), "lines")


def planted(plan: Plan, facts: Facts, name: str) -> Profile:
    """The faithful profile, where this mistake cannot be made."""
    mistake = MISTAKES[name]
    possible = kind(plan) in mistake.kinds.split() and not (plan.form == "contexts" and "demangled" in name)
    return mistake.make(facts) if possible else facts.profile
