"""The HTML matrix, and the results that it is made from."""
import csv
import json
import re
import sys
from html.parser import HTMLParser
from urllib.parse import unquote_to_bytes

import support
from fixtures import VECTORS, RunnerCase, command

MATRIX = support.ROOT / "conformance" / "matrix"
sys.path.append(str(MATRIX))
import notes  # noqa: E402


class Page(HTMLParser):
    """`rows[section][header]` are the texts of a row's cells, and `articles[id]` is the text of one."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.rows, self.articles = set(), [], [], {}, {}
        self.section = self.cells = self.article = None
        self.feed(text)
        self.rows = {section: {cells[0].strip(): [cell.strip() for cell in cells[1:]] for cells in rows}
                     for section, rows in self.rows.items()}

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.add(tag)
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += [attributes[name] for name in ("href", "src") if name in attributes]
        if tag == "h2":
            self.section = attributes["id"]
        elif tag == "article":
            self.article = attributes["id"]
            self.articles[self.article] = ""
        elif tag == "tr":
            self.cells = []
            self.rows.setdefault(self.section, []).append(self.cells)
        elif tag in ("td", "th"):
            self.cells.append("")
        elif tag in ("small", "li", "p"):
            self.handle_data(" ")

    def handle_endtag(self, tag):
        if tag in ("table", "article"):
            self.cells = self.article = None

    def handle_data(self, data):
        if self.cells:
            self.cells[-1] += data
        if self.article:
            self.articles[self.article] += data


class Matrix(RunnerCase):
    def page(self, text):
        page = Page(text)
        self.assertEqual(len(page.ids), len(set(page.ids)))
        self.assertLessEqual({link for link in page.links if not link.startswith("data:")},
                             {"#" + name for name in page.ids})
        self.assertFalse(page.tags & {"script", "img", "link", "i", "b"})
        self.assertNotIn("url(", text)
        return page

    def results(self, kind, status, *words):
        file = self.tmp / f"{len(list(self.tmp.iterdir()))}.{kind}"
        self.runner(status, "conform", *words, "--generated", 1, "--report", kind, "-o", file)
        return file

    def runs(self, kind):
        return [self.results(kind, 0, "--reader", self.mock("good"), "--name", "one", "--only", "text"),
                self.results(kind, 1, "--writer", self.mock("misread"), "--name", "two"),
                self.results(kind, 1, "--reader", "true {in}"),
                self.results(kind, 1, "--checker", "true {in}")]

    def test_shares_by_format_class_and_rule(self):
        for kind in "json", "tsv":
            rows = self.page(self.runner(0, "conform", "--matrix", *self.runs(kind))).rows
            self.assertEqual({section: rows[section]["Group"][1:] for section in rows},
                             {"reader": ["one", "true"], "writer": ["two"], "checker": ["true"]})
            for header, cells in {"All inputs": ["8", "100% 5/5", "75% 6/8"], "Failed": ["", "0", "2"],
                                  "Not run": ["", "3", "0"], "raw102": ["2", "–", "50% 1/2"],
                                  "malformed": ["2", "100% 1/1", "0% 0/2"],
                                  "TEXT-SYNTAX": ["1", "100% 1/1", "0% 0/1"]}.items():
                self.assertEqual(rows["reader"][header], cells)
            self.assertEqual(rows["checker"]["All inputs"], ["8", "50% 4/8"])

    def test_json_and_tsv_join_alike(self):
        joined = [self.runner(0, "conform", "--matrix", *self.runs(kind), "--report", "tsv")
                  for kind in ("json", "tsv")]
        self.assertEqual(*joined)
        self.assertIn("\nid\tclass\trule\tone\ttwo\ttrue\ttrue checker\n", joined[0])
        self.assertIn("\nraw102/cut\tmalformed\tFILE-TRUNCATED\t-\t-\taccepted\twrong-verdict\n", joined[0])

    def test_page_names_subject_suite_command_and_failure(self):
        words = "--reader", "true {in}", "--name", "lax"
        for text in (self.runner(1, "conform", *words, "--report", "html"),
                     self.runner(0, "conform", "--matrix", self.results("json", 1, *words))):
            page = self.page(text)
            self.assertIn("<h1>Sample profile conformance: lax</h1>", text)
            self.assertRegex(text, r"<dt>lax <small>on suite 1</small><dd><code>.* conform .*--reader \S+true \{in\}")
            self.assertIn("The file is malformed by rule FILE-TRUNCATED. accepted in lax: exit 0 on a malformed file",
                          page.articles["reader/raw102/cut"])
            self.assertEqual({unquote_to_bytes(link.partition(",")[2]) for link in page.links if link[0] != "#"},
                             {VECTORS[name][2] for name in ("raw102/cut", "text/broken")})

    def test_one_failure_among_many_is_not_100_percent(self):
        rows = "".join(f"text/{number}\tvalid\t-\t{'pass' if number else 'crash'}\n" for number in range(1000))
        (self.tmp / "t").write_text("# sprof42 results 1\nid\tclass\trule\tx\n" + rows)
        page = self.page(self.runner(0, "conform", "--matrix", self.tmp / "t"))
        self.assertEqual(page.rows["reader"]["All inputs"], ["1000", "99% 999/1000"])

    def test_a_name_loses_its_mode_unless_nothing_would_be_left(self):
        (self.tmp / "t").write_text("# sprof42 results 1\nid\tclass\trule\tx reader\t reader\n"
                                    "text/a\tvalid\t-\tpass\tpass\n")
        page = self.page(self.runner(0, "conform", "--matrix", self.tmp / "t"))
        self.assertEqual([name.strip() for name in page.rows["reader"]["Group"][1:]], ["x", "reader"])

    def test_markup_stays_text(self):
        word = '"><i>'
        result = {"id": word, "class": word, "rule": word, "outcome": "crash", "message": "crash: " + word}
        (self.tmp / "r.json").write_text(json.dumps(
            {"name": word, "mode": "reader", "suite": 1, "command": word, "results": [result]}))
        page = self.page(self.runner(0, "conform", "--matrix", self.tmp / "r.json"))
        self.assertIn(f"crash in {word}: {word}", page.articles["reader/" + word])

    def test_other_files_are_refused(self):
        self.assertIn("manifest.tsv:1: found", self.runner(2, "conform", "--matrix", self.suite / "manifest.tsv"))
        (self.tmp / "r").write_text('{"schema": 1, "files": []}')
        self.assertIn("r: name: found nothing, expected a string",
                      self.runner(2, "conform", "--matrix", self.tmp / "r"))

    def test_notes_are_current(self):
        self.assertTrue(notes.NOTES.read_text() == notes.content(), "run conformance/matrix/notes.py")

    def test_every_failure_of_llvm_leads_to_its_erratum(self):
        text = self.ok(support.SPROF42, "conform", "--matrix", MATRIX / "matrix.tsv").decode()
        page = self.page(text)
        self.assertIn("conformance: llvm-profdata</h1>", text)
        self.assertNotIn("do not record their command", text)
        failing = {f"{column.split()[1]}/{row['id']}"
                   for row in csv.DictReader((MATRIX / "matrix.tsv").read_text().splitlines()[1:], delimiter="\t")
                   for column in list(row)[3:] if row[column] not in ("-", "pass", "unsupported")}
        self.assertEqual({name for name in page.articles if "/" in name}, failing)
        self.assertEqual(text.count("<li>"), text.count('(erratum <a href="#erratum-'))
        self.assertRegex(page.articles["reader/text/space-after-count"],
                         re.escape("hang in 3.8, 3.9, 4, 5, 6 (erratum trailing-space-hang)"))
        self.assertIn("A space after a record", page.articles["erratum-trailing-space-hang"])

    def test_failure_that_llvm_shares_is_called_so(self):
        done = support.sprof42("conform", "--reader", command("sh", "-c", '! grep -qF [] "$0" || kill -9 $$', "{in}"),
                               "--only", "text/context-empty", "--report", "html")
        self.assertIn("(llvm-profdata fails alike: erratum empty-context)",
                      self.page(done.stdout.decode()).articles["reader/text/context-empty"])


support.main()
