"""The JSON, the table and the search of `show` agree with a model, on seeded profiles."""
import itertools

import cli
import support
from bodytrees import NAMES, bodies, random_profile, text


def place(location):
    return {"line": location[0], "discriminator": location[1]}


def as_json(body):
    records = [{**place(at), "count": str(count),
                "targets": [{"name": name, "count": str(calls)} for name, calls in body.calls(at)]}
               for at, count in sorted(body.counts.items())]
    return {"name": body.name, "total": str(body.total), "records": records,
            "inlinees": [{**place(inlinee.location), **as_json(inlinee)} for inlinee in body.inlinees]}


def outermost_weight(body, name):
    return body.weight() if body.name == name else sum(outermost_weight(inlinee, name) for inlinee in body.inlinees)


def found(functions, name, top_kind, thresholds):
    """Places of equal weight keep the order of the file."""
    def share(samples):
        return round(100 * samples / sum(function.weight() for function in functions), 3)
    own = sorted((item for item in bodies(functions) if item[1].name == name), key=lambda item: -item[1].weight())
    calls = sorted(((chain, at, count) for chain, body in bodies(functions)
                    for (at, target), count in sorted(body.targets.items()) if target == name), key=lambda c: -c[2])
    largest = max((count for _, body in own for _, part in body.walk() for count in part.counts.values()), default=0)
    heat = "hot" if largest >= int(thresholds["hot"]) else "cold" if largest <= int(thresholds["cold"]) else "warm"
    return {"name": name, "share": share(sum(outermost_weight(function, name) for function in functions)),
            "largest_count": str(largest), "heat": heat if largest else None, "in_symbol_list": False,
            "body_count": len(own), "call_count": len(calls),
            "bodies": [{"kind": "inlined" if ">" in chain else top_kind, "chain": chain, "share": share(body.weight()),
                        "total": str(body.total)} for chain, body in own[:10]],
            "calls": [{"chain": chain, **place(at), "count": str(count)} for chain, at, count in calls[:10]]}


class Model(cli.Case):
    def profiles(self):
        for seed, contexts in itertools.product(range(5), (False, True)):
            functions = random_profile(seed, contexts)
            yield functions, contexts, text(functions, contexts).encode()

    def test_json_has_every_body(self):
        for functions, contexts, source in self.profiles():
            self.assertEqual(self.json("show", "-", stdin=source)["functions"], [
                {**as_json(body), "head": str(body.head), **({"context": body.callers + body.name} if contexts else {})}
                for body in functions])

    def test_the_table_ranks_by_total_or_weight(self):
        for functions, _, source in self.profiles():
            whole = sum(body.total for body in functions)
            rows = [f"{body.total:5}  {100 * body.total / whole:5.1f}%  {body.head:5}  {body.callers}{body.name}"
                    for body in sorted(functions, key=lambda body: -max(body.total, body.weight()))]
            self.assertEqual(self.exits(0, "show", "-", "--top", 5, stdin=source)[0].splitlines()[1:], rows[:5])

    def test_the_search_finds_every_body_and_call(self):
        for functions, contexts, source in self.profiles():
            result = self.json("show", "-", "--find", "*", stdin=source)
            expected = [found(functions, name, "context" if contexts else "top-level", result["thresholds"])
                        for name in NAMES + "z" if name.encode() in source]
            self.assertEqual(sorted(result["functions"], key=lambda function: function["name"]), expected)
            self.assertEqual([function["share"] for function in result["functions"]],
                             sorted((function["share"] for function in expected), reverse=True))
            self.assertEqual((result["matches"], result["symbols"]), (len(expected), 0))


if __name__ == "__main__":
    support.main()
