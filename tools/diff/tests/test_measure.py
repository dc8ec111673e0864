"""The figures of `diff --similarity` on seeded profiles, against the formulas of docs/weekly.md."""
import random
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import cli
import support

LOCATIONS = ("1", "1.1", "2")


class Function(NamedTuple):
    head: int
    records: Counter  # by the path of inlinees and the location
    targets: Counter  # by those and the callee


NONE = Function(0, Counter(), Counter())


def some(chance, items, share=0.7):
    return [item for item in items if chance.random() < share]


def body(chance, function, path):
    text, indent = "", " " * (len(path) + 1)
    for location in some(chance, LOCATIONS):
        count = function.records[path, location] = chance.randrange(50)
        targets = {callee: chance.randrange(1, 20) for callee in some(chance, "uvwx", 0.5)}
        function.targets.update({(path, location, callee): calls for callee, calls in targets.items()})
        text += f"{indent}{location}: {count}" + "".join(f" {name}:{n}" for name, n in targets.items()) + "\n"
    for call in some(chance, [(at, name) for at in LOCATIONS for name in "ijk"], (0.6, 0.3, 0)[len(path)]):
        text += f"{indent}{call[0]}: {call[1]}:0\n" + body(chance, function, (*path, call))
    return text


def generated(seed, names):
    """Each name has one of two bodies, so that two profiles share some whole functions."""
    chance, functions, text = random.Random(seed), {}, ""
    for name in some(chance, names, 0.85):
        functions[name] = Function(chance.randrange(100) * (chance.random() < 0.5), Counter(), Counter())
        text += f"{name}:0:{functions[name].head}\n"
        text += body(random.Random(f"{name}{chance.randrange(2)}"), functions[name], ())
    return functions, text


def common(a, b, a_whole, b_whole):
    return sum(min(Fraction(a[key], a_whole), Fraction(b[key], b_whole)) for key in a.keys() & b.keys())


class Measure(cli.Case):
    def compare(self, a, b, found):
        wholes = [sum(function.records.total() for function in side.values()) for side in (a, b)]
        self.assertEqual(found["samples"], {"a": str(wholes[0]), "b": str(wholes[1])})
        similarity, rows = 0, {"vanished": [], "appeared": [], "moved": []}
        for name in sorted(a | b):
            x, y = a.get(name, NONE).records, b.get(name, NONE).records
            in_a, in_b = Fraction(x.total(), wholes[0]), Fraction(y.total(), wholes[1])
            alike = common(x, y, x.total(), y.total())
            part = alike * (1 - abs(in_a - in_b)) * (in_a + in_b) / 2
            similarity += part
            row = {"cost": (in_a + in_b) / 2 - part, "a": in_a, "b": in_b} | ({"alike": alike} if x and y else {})
            if row["cost"]:
                rows["moved" if x and y else "vanished" if x else "appeared"].append((name, row))
        self.assertAlmostEqual(found["similarity"], 100 * similarity, delta=0.00051)
        for change, expected in rows.items():
            expected.sort(key=lambda item: -item[1]["cost"])
            self.assertEqual([item.pop("function") for item in found[change]["functions"]], list(dict(expected)))
            self.assertEqual(found[change]["count"], len(expected))
            self.assertAlmostEqual(found[change]["cost"], 100 * sum(row["cost"] for _, row in expected), delta=0.00051)
            for item, (_, row) in zip(found[change]["functions"], expected):
                self.assertEqual(item.keys(), row.keys())
                for key in row:
                    self.assertAlmostEqual(item[key], 100 * row[key], delta=0.00051)

    def drift(self, a, b):
        return self.json("diff", self.file("a", a), self.file("b", b), "--similarity", "--top", 9)

    def test_shares_costs_and_lists(self):
        for seed in range(12):
            with self.subTest(seed):
                (a, a_text), (b, b_text) = generated(seed, "cdefgh"), generated(seed + 100 * (seed > 1), "cdefgh")
                hashes = seed % 2 and b.keys() <= a.keys()
                self.compare(a, b, self.drift(a_text, self.ext(b_text, "--md5") if hashes else b_text))

    def test_call_targets_and_heads(self):
        """A function that both have alike makes the records nearly equal, so that the calls are a cause."""
        for seed in range(8):
            (a, a_text), (b, b_text) = generated(seed, "cdefgh"), generated(seed + 100, "cdefgh")
            wholes = [10**6 + sum(function.records.total() for function in side.values()) for side in (a, b)]
            a_text, b_text = (text + cli.functions(z=10**6) for text in (a_text, b_text))
            causes = {cause["kind"]: cause["message"] for cause in self.drift(a_text, b_text)["causes"]}
            for kind, counts in ("targets", lambda f: f.targets), ("heads", lambda f: Counter(head=f.head)):
                pairs = {name: (counts(a.get(name, NONE)), counts(b.get(name, NONE))) for name in a | b}
                shared = {name: common(*pair, *wholes) for name, pair in pairs.items()}
                larger = {name: max(Fraction(side.total(), whole) for side, whole in zip(pair, wholes))
                          for name, pair in pairs.items()}
                percent = float(100 * sum(shared.values()) / sum(larger.values()))
                worst = max(pairs, key=lambda name: larger[name] - shared[name])
                self.assertEqual(causes[kind].partition(" are ")[2],
                                 f"{percent:.1f}% alike, and differ most in {worst}", seed)


if __name__ == "__main__":
    support.main()
