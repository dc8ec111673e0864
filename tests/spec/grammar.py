"""Runs the layouts of SPEC.md over a list of fields. Any optional part may be taken or left."""
import re
from collections.abc import Iterable

Field = tuple[str, str, int]  # name, coding and value
# A position in the fields, and the counts that its production has read.
State = tuple[int, tuple[tuple[str, int], ...]]


def split(text: str, separator: str) -> list[str]:
    """Splits outside parentheses."""
    parts, depth = [""], 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part for part in parts if part]


class Grammar:
    def __init__(self, text: str) -> None:
        self.productions = {name: " ".join(body.split())
                            for name, body in re.findall(r"(?m)^(\w+) *= (.*(?:\n .*)*)", text)}
        self.fields = set(re.findall(r"(\w+):(\w+)", text))
        self.input: list[Field] = []

    def matches(self, production: str, fields: Iterable[Field]) -> bool:
        self.input = list(fields)
        return (len(self.input), ()) in self.term(production, (0, ()))

    def choice(self, text: str, starts: set[State]) -> set[State]:
        ends: set[State] = set()
        for sequence in split(text, "|"):
            states = starts
            for term in split(sequence, " "):
                states = {end for state in states for end in self.term(term, state)}
            ends |= states
        return ends

    def term(self, text: str, state: State) -> set[State]:
        at, counts = state
        if group := re.fullmatch(r"\((.*)\)(?:(\?)|\*|\[(\w+)\])", text):
            inner, optional, count = group.groups()
            states = fresh = {state}
            if optional:
                return states | self.choice(inner, states)
            if count:
                for _ in range(int(count) if count.isdigit() else dict(counts)[count]):
                    states = self.choice(inner, states)
                return states
            while fresh:
                fresh = self.choice(inner, fresh) - states
                states = states | fresh
            return states
        if ":" not in text:
            return {(end, counts) for end, _ in self.choice(self.productions[text], {(at, ())})}
        if at == len(self.input) or "%s:%s" % self.input[at][:2] != text:
            return set()
        name, _, value = self.input[at]
        return {(at + 1, counts + ((name, value),) * name.endswith("_count"))}
