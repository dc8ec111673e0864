"""Trimming does to seeded profiles what docs/weekly.md says, and tells the right figures."""
import random
from collections import Counter

import cli
import support
from bodytrees import Body, bodies, random_profile, text


def counted(count, noun):
    return f"{count} {noun}{'s' * (count != 1)}"


def share(part, whole):
    return f"{100 * part / whole:.2f}% of the counts"


def entries(body):
    """The count at the lowest location, where inlinees outrank a record. A body with a total was entered."""
    lowest = min([*body.counts, *(inlinee.location for inlinee in body.inlinees)], default=None)
    there = [entries(inlinee) for inlinee in body.inlinees if inlinee.location == lowest]
    return (sum(there) if there else body.counts[lowest]) or min(body.total, 1)


def flattened(functions, contexts):
    flat = {}
    for function in functions:
        for _, body in function.walk():
            into, total = flat.setdefault(body.name, Body(body.name)), body.total
            into.counts.update(body.counts)
            into.targets.update(body.targets)
            for inlinee in body.inlinees:
                into.counts[inlinee.location] += entries(inlinee)
                into.targets[inlinee.location, inlinee.name] += entries(inlinee)
                total = max(total - inlinee.total, 0) + entries(inlinee)
            into.total += total
            into.head += body.head if body is function else entries(body)
            into.checksum = into.checksum or body.checksum
            if not contexts and (body is function or not into.attributes):
                into.attributes = body.attributes
    for body in flat.values():
        body.head = body.head if contexts else entries(body)
    return list(flat.values())


class Model(cli.Case):
    def assert_trimmed(self, source, options, expected, account):
        output, errors = self.exits(0, "convert", "-", "--to", "text", *options, stdin=source.encode())
        self.assertEqual(output, expected, source)
        self.assertEqual([line for line in errors.splitlines() if line.startswith("sprof42: --")],
                         [f"sprof42: {line}" for line in account], source)

    def test_flattening(self):
        for seed in range(24):
            contexts, with_metadata = seed % 2, seed % 4 > 1
            functions = random_profile(seed, contexts)
            for chain, body in bodies(functions) * with_metadata:
                body.checksum, body.attributes = ord(body.name), 2 if ">" in chain else 1
            inlinees = counted(len(bodies(functions)) - len(functions), "inlinee")
            moved = share(sum(inlinee.weight() for function in functions for inlinee in function.inlinees),
                          sum(function.weight() for function in functions))
            what = f"added up 6 contexts and {inlinees}" if contexts else f"moved {moved} out of {inlinees}"
            self.assert_trimmed(text(functions, contexts), ["--flatten"], text(flattened(functions, contexts)),
                                [f"--flatten removed 0.00% of the counts, and {what}"])

    def test_choosing_and_dropping(self):
        for seed in range(16):
            contexts = seed % 2
            functions = kept = random_profile(seed, contexts)
            source, whole, account = text(functions, contexts), sum(body.weight() for body in functions), []
            first, second, _ = random.Random(seed).sample(sorted({body.name for body in functions}), 3)
            top = 1 + seed % 3
            steps = (("--function", f"[!{first}]", lambda: [body for body in kept if body.name != first]),
                     ("--no-function", second, lambda: [body for body in kept if body.name != second]),
                     ("--keep-top", top, lambda: sorted(kept, key=lambda body: -max(body.total, body.weight()))[:top]))
            options = ["--drop", "targets,totals,vtables"]
            for option, value, step in random.Random(seed).choice((steps, steps[1:], steps[::2], steps[2:])):
                stay = step()
                gone = [body for body in kept if body not in stay]
                account.append(f"{option} removed {len(gone)} of {'6 contexts' if contexts else '4 functions'}, "
                               f"with {share(sum(body.weight() for body in gone), whole)}")
                options, kept = [*options, option, value], stay
            targets = counted(sum(len(body.targets) for _, body in bodies(kept)), "call target")
            totals = "the feature totals" if "totals" in self.json("info", "-", stdin=source.encode())["features"] \
                else "nothing for totals"
            account.append(f"--drop removed {targets}, nothing for vtables, {totals}, and 0.00% of the counts")
            for _, body in bodies(kept):
                body.targets, body.total = Counter(), body.weight()
            self.assert_trimmed(source, options, text(kept, contexts), account)


if __name__ == "__main__":
    support.main()
