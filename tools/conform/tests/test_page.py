"""The parts of the HTML matrix, in their order."""
import collections
import itertools
import json
import random
import re

import support
from scripted import ScriptedCase, Vector, put

Row = collections.namedtuple("Row", "id kind rule outcomes")
CLASSES = ["valid", "informative", "suspicious", "malformed", "unsupported"]
RULES = ["-", "DUP-NAME", "SECTION-FLAG", "SECTION-FLAG-CONFLICT", "ZLIB-SIZE"]
OUTCOMES = ["-", "pass", "unsupported", "crash", "hang", "flood", "misread"]
FAILURES, BREAKDOWNS = OUTCOMES[3:], OUTCOMES[3:6]


def by_rule(row):
    return row.rule == "-", row.rule, row.id


def fails(rows):
    return any(outcome in FAILURES for row in rows for outcome in row.outcomes)


def cell(mode, rows, run):
    seen = collections.Counter(row.outcomes[run] for row in rows)
    failed = [row.id for row in rows if row.outcomes[run] in FAILURES]
    passed, ran = seen["pass"], seen["pass"] + len(failed)
    if not ran:
        return '<td class="none">&#8211;'
    share = 100 * passed // ran
    shade = next(name for name, least in (("pass", 100), ("most", 90), ("many", 70), ("few", 0)) if share >= least)
    text = f"{share}%<small>{passed}/{ran}</small>"
    if not failed:
        return f'<td class="{shade}">{text}'
    title = ", ".join(f"{seen[outcome]} {outcome}" for outcome in OUTCOMES[1:] if seen[outcome])
    return (f'<td class="{shade}{" crashed" * any(seen[it] for it in BREAKDOWNS)}" title="{title}">'
            f'<a href="#{mode}/{failed[0]}">{text}</a>')


def table_rows(mode, rows):
    """Every row below the heads of a section's tables."""
    runs = range(len(rows[0].outcomes))

    def shares(name, group, start="<tr>"):
        return f"{start}<th scope=row>{name}<td>{len(group)}" + "".join(cell(mode, group, run) for run in runs)

    def heading(name):
        return f"<tr class=heading><th scope=rowgroup>{name}<td colspan={len(runs) + 1}>"

    yield shares("All inputs", sorted(rows, key=by_rule), "<tr class=all>")
    for name, outcomes in ("Failed", FAILURES), ("Not run", ["-", "unsupported"]):
        yield f"<tr><th scope=row>{name}<td>" + "".join(
            f"<td>{sum(row.outcomes[run] in outcomes for row in rows)}" for run in runs)
    yield heading("Format" if mode == "reader" else "Kind")
    for form in sorted({row.id.split("/")[0] for row in rows}):
        yield shares(form, [row for row in rows if row.id.startswith(form + "/")])
    if mode == "reader":
        yield heading("Class")
        for kind in sorted({row.kind for row in rows}, key=CLASSES.index):
            yield shares(kind, [row for row in rows if row.kind == kind])
        for rule, members in itertools.groupby(sorted(rows, key=by_rule), lambda row: row.rule):
            group, name = list(members), "Other inputs" if rule == "-" else rule
            yield shares(f'<a href="#{mode}-{rule}">{name}</a>' if fails(group) else name, group)


def account(outcome, rest):
    return f"<li><span class={'crash' if outcome in BREAKDOWNS else 'wrong'}>{outcome}</span> in {rest}"


def failure_lines(mode, rows):
    """The heading of each rule that has failures, and the article of each input that has."""
    failing = sorted((row for row in rows if fails([row])), key=by_rule)
    for rule, group in itertools.groupby(failing, lambda row: row.rule):
        if mode == "reader":
            yield f'<h4 id="{mode}-{rule}">{"Inputs that are about no one rule" if rule == "-" else rule}</h4>'
        for row in group:
            side = ", on the good side of" if row.kind == "valid" else " by"
            link = f'{side} rule <a href="#{mode}-{rule}">{rule}</a>'
            about = f"<p>The file is {row.kind}{link * (rule != '-')}.</p>" * (row.kind != "-")
            accounts = [account(outcome, ", ".join(f"r{run}" for run, it in enumerate(row.outcomes) if it == outcome))
                        for outcome in dict.fromkeys(row.outcomes) if outcome in FAILURES]
            yield f'<article id="{mode}/{row.id}"><h5>{row.id}</h5>{about}<ul>{"".join(accounts)}</ul></article>'


class PageCase(ScriptedCase):
    def stored(self, rows, names=(), file="t.tsv"):
        names = names or [f"r{run}" for run in range(len(rows[0].outcomes))]
        lines = [["id", "class", "rule", *names], *([*row[:3], *row.outcomes] for row in rows)]
        return put(self.tmp / file, "# sprof42 results 1\n" + "".join("\t".join(line) + "\n" for line in lines))

    def run_file(self, name, *results, mode="reader", suite=1, **members):
        return put(self.tmp / f"{name}.json",
                   json.dumps({"name": name, "mode": mode, "suite": suite, "results": results, **members}))

    def lines(self, start, *files):
        return re.findall(f"^(?:{start}).*", self.runner(0, "conform", "--matrix", *files), re.MULTILINE)


class Tables(PageCase):
    def assert_page(self, mode, rows):
        rows = sorted(rows)
        self.assertEqual(self.lines("<tr|<h4|<article", self.stored(rows)),
                         [*table_rows(mode, rows), *failure_lines(mode, rows)])

    def test_seeded_results_of_readers_and_writers(self):
        for seed in range(12):
            chance = random.Random(seed)
            rows = [Row(f"{chance.choice(['a', 'a-b', 'ab', 'b'])}/{number}", chance.choice(CLASSES),
                        chance.choice(RULES),
                        chance.choices(OUTCOMES, [3, 2 + seed * 2, 1, 1, 1, 1, 2], k=1 + seed % 4))
                    for number in range(20)]
            self.assert_page("reader", rows)
            self.assert_page("writer", [row._replace(kind="-", rule="-") for row in rows if set(row.outcomes) != {"-"}])

    def test_both_sides_of_each_shade(self):
        self.assert_page("reader", [Row(f"a/{number}", "valid", "-", ["pass" if number < share else "misread"
                                                                      for share in (100, 99, 90, 89, 70, 69)])
                                    for number in range(100)])


class Frame(PageCase):
    def test_sections_have_their_own_runs_and_rows_and_only_some_have_failures(self):
        files = [self.run_file("c", {"id": "a/1", "class": "valid", "rule": "DUP-NAME", "outcome": "bytes"},
                               {"id": "b/1", "outcome": "bytes"}, mode="compat"),
                 self.run_file("w", {"id": "p/1", "outcome": "pass"}, mode="writer"),
                 self.run_file("r", {"id": "a/2", "class": "valid", "outcome": "crash"})]
        lines = self.lines("<h[124]|<nav|<thead|<tr class=all", *files)
        self.assertEqual([re.sub("<td class.*", "", line) for line in lines], [
            "<h1>Sample profile conformance: c, w, r</h1>",
            '<nav><a href="#reader">Readers</a> <a href="#reader-failures">Readers: failures</a> '
            '<a href="#writer">Writers</a> <a href="#compat">Format changes</a> '
            '<a href="#compat-failures">Format changes: failures</a> </nav>',
            "<h2 id=reader>Readers</h2>", "<thead><tr><th scope=col>Group<th scope=col>Inputs<th scope=col>r",
            "<tr class=all><th scope=row>All inputs<td>2",
            "<thead><tr><th scope=col>Rule<th scope=col>Inputs<th scope=col>r",
            "<h2 id=writer>Writers</h2>", "<thead><tr><th scope=col>Group<th scope=col>Inputs<th scope=col>w",
            "<tr class=all><th scope=row>All inputs<td>1",
            "<h2 id=compat>Format changes</h2>", "<thead><tr><th scope=col>Group<th scope=col>Inputs<th scope=col>c",
            "<tr class=all><th scope=row>All inputs<td>2",
            "<h2 id=reader-failures>Readers: failures</h2>", '<h4 id="reader--">Inputs that are about no one rule</h4>',
            "<h2 id=compat-failures>Format changes: failures</h2>", '<h4 id="compat-DUP-NAME">DUP-NAME</h4>'])

    def test_neighbours_with_the_same_suite_and_command_share_an_entry(self):
        runs = [("a", 1, "x"), ("b", 1, "x"), ("c", 2, "x"), ("d", 2, "y"), ("e", 2, None), ("f", 2, None),
                ("g", 1, None), ("h", 1, "x")]
        unknown = "These results do not record their command."
        files = [self.run_file(name, suite=suite, command=command) for name, suite, command in runs]
        self.assertEqual(self.lines("<dt>", *files), [
            f"<dt>{names} <small>on suite {suite}</small><dd>{said}" for names, suite, said in [
                ("a, b", 1, "<code>x</code>"), ("c", 2, "<code>x</code>"), ("d", 2, "<code>y</code>"),
                ("e, f", 2, unknown), ("g", 1, unknown), ("h", 1, "<code>x</code>")]])


class Causes(PageCase):
    def test_runs_share_a_line_only_if_they_fail_alike(self):
        files = [self.run_file(name, {"id": "p/1", "outcome": "misread", "message": said, "rule": rule}, mode="writer")
                 for name, said, rule in [("a", "misread: x", None), ("b", "misread: y", "DUP-NAME"),
                                          ("c", "misread: x", None), ("d", "misread", None)]]
        self.assertRegex(self.lines("<article", *files)[0], "<ul>" + account("misread", "a, c: x") + account(
            "misread", r"b: y\. Rule DUP-NAME: [^<]+") + account("misread", "d</ul>"))

    def test_each_erratum_is_linked_from_its_failures_and_listed_once(self):
        def failure(erratum, *releases):
            return {"mode": "reader", "outcome": "crash", "erratum": erratum, "releases": releases}

        def link(erratum, start=""):
            return f' ({start}erratum <a href="#erratum-{erratum}">{erratum}</a>)'

        notes = json.dumps({
            "schema": 1, "errata": {name: {"releases": "1-4", "text": name * 3} for name in "xyz"},
            "runs": {f"{it} reader": {"mode": "reader", "suite": 1, "subject": "tool", "release": it, "command": "run"}
                     for it in "123"},
            "failures": {"a/1": [failure("y", "1", "3"), failure("x", "2")], "a/2": [failure("y", "1", "2")]}})
        installed = put(self.install() / "matrix.notes.json", notes)
        beside = put(self.tmp / "t.notes.json", notes)
        rows = [Row("a/1", "valid", "-", ["crash"] * 4), Row("a/2", "valid", "-", ["crash", "pass", "crash", "pass"])]
        names = ["1 reader", "2 reader", "3 reader", "mine"]
        self.assertEqual([re.sub(".*<ul>|</ul>.*|<dd>.*", "", line)
                          for line in self.lines("<h1|<dt|<article", self.stored(rows, names))], [
            "<h1>Sample profile conformance: tool, mine</h1>", "<dt>tool 1, 2, 3 <small>on suite 1</small>", "<dt>mine",
            account("crash", "1, 3" + link("y")) + account("crash", "2" + link("x"))
            + account("crash", "mine" + link("x", "llvm-profdata fails alike: ")),
            account("crash", "1" + link("y")) + account("crash", "3"),
            *(f'<article id="erratum-{it}"><h5>{it}</h5><p>Releases: 1-4</p>{it * 3}</article>' for it in "xy")])
        self.assertEqual(self.lines("<dt>tool", self.stored(rows, names, "t.txt")), [])
        for file in beside, installed:
            file.write_text("{}")
            self.assertIn(f"{file}: schema: found nothing", self.runner(2, "conform", "--matrix", self.tmp / "t.tsv"))
            file.unlink()

    def test_a_vector_is_attached_up_to_4096_bytes_and_text_is_shown_up_to_400(self):
        contents = {"empty": "", "lines": "a <\n\n\x1b\n", **{str(size): "x" * size for size in (400, 401, 4096, 4097)}}
        self.vectors({**{f"text/{name}": Vector(content, suffix=".prof") for name, content in contents.items()},
                      "text/bin": Vector("y", suffix=".bin"), "text/bare": Vector("y"),
                      "text/malformed": Vector(kind="malformed")}, version=3)

        def attached(path, data, shown="", kind="Vector"):
            return (f'<p>{kind} of suite 3: <a download="{path.split("/")[-1]}" '
                    f'href="data:application/octet-stream,{data}">{path}</a></p>' + (shown and f"<pre>\n{shown}</pre>"))

        wanted = {"text/empty": attached("text/empty.prof", ""),
                  "text/lines": attached("text/lines.prof", "a%20%3C%0A%0A%1B%0A", "a &#60;\n\n\\x1b\n"),
                  "text/400": attached("text/400.prof", "x" * 400, "x" * 400),
                  "text/401": attached("text/401.prof", "x" * 401), "text/4096": attached("text/4096.prof", "x" * 4096),
                  "text/4097": "<p>Vector of suite 3: text/4097.prof</p>", "text/gone": "",
                  "profile/text/malformed": "",
                  "text/bin": attached("text/bin.bin", "y"), "text/bare": attached("text/bare", "y"),
                  "profile/text/bin": attached("meaning-0.prof", "f%3A1%3A1%0A%201%3A%201%0A", "f:1:1\n 1: 1\n",
                                               "Profile")}
        rows = [Row(name, "valid", "-", ["crash"]) for name in wanted]
        page = self.runner(0, "conform", "--matrix", self.stored(rows))
        self.assertEqual(dict(re.findall("<h5>(.*?)</h5>.*?</ul>(.*?)</article>", page, re.DOTALL)), wanted)


class Joining(PageCase):
    def test_the_first_file_that_cannot_be_joined_is_named(self):
        wide = self.stored([Row("a/1", "valid", "-", ["pass"] * 64)])
        self.assertEqual(self.lines("<thead", wide, wide)[0].count("<th "), 2 + 128)
        one, missing = self.run_file("one"), self.tmp / "missing"
        self.assertEqual(self.runner(2, "conform", "--matrix", wide, wide, one, missing),
                         f"sprof42: {one}: a matrix has at most 128 runs\n")
        self.assertEqual(self.runner(2, "conform", "--matrix", missing, one),
                         f"sprof42: cannot read {missing}: No such file or directory\n")

    def test_only_a_suite_that_is_named_must_be_there(self):
        self.install()
        self.assertIn(b"<h1>", self.ok(support.SPROF42, "conform", "--matrix", self.run_file("one"),
                                       "--report", "html"))
        self.assertIn("name the vectors' folder",
                      self.runner(2, "conform", "--matrix", self.run_file("one"), "--suite", self.tmp))


support.main()
