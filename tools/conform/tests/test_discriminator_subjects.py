"""`conform --discriminators`, on the real table."""
import json
import shutil
from pathlib import Path

import support
from fixtures import RunnerCase, command

TABLE = support.ROOT / "conformance/vectors/discriminators.tsv"


def subject(bend=""):
    return command(Path(__file__).resolve().with_name("probe_subject"), "{in}", "{out}", bend)


class Discriminators(RunnerCase):
    def setUp(self):
        super().setUp()
        shutil.copy(TABLE, self.suite)

    def failure(self, only, bend):
        return self.runner(1, "conform", "--discriminators", subject(bend), "--only", only).splitlines()[0]

    def test_every_row_of_the_release_is_asked(self):
        rows = [line.split("\t") for line in TABLE.read_text().splitlines()[2:]]
        for release in 14, 22:
            spans = [(use, *map(int, releases.split("-"))) for _, use, releases, *_ in rows]
            count = sum(1 + (use == "both") for use, first, last in spans if first <= release <= last)
            self.assertIn(f": {count} passed, 0 failed\n",
                          self.runner(0, "conform", "--discriminators", subject(), "--for", f"llvm-{release}"))

    def test_each_column_name_is_checked(self):
        text = TABLE.read_text()
        header = text.splitlines()[1]
        for name in header.split("\t"):
            renamed = "\t".join("other" if column == name else column for column in header.split("\t"))
            (self.suite / TABLE.name).write_text(text.replace(header, renamed))
            self.assertIn("expected the column names", self.runner(2, "conform", "--discriminators", subject()))

    def test_questions(self):
        self.runner(1, "conform", "--discriminators", "true {in} {out}", "--keep", self.tmp, "--for", "llvm-19")
        for name, question in {
            "decode_fs-256": {"operation": "decode", "flow_sensitive": True, "value": 256},
            "decode_probe-15": {"operation": "decode", "flow_sensitive": False, "value": 15},
            "encode_ordinary-1-2-3": {"operation": "encode", "kind": "ordinary", "base": 1, "duplication": 2,
                                      "copy": 3},
            "encode_probe-4-indirect-0-100-3": {"operation": "encode", "kind": "probe", "index": 4, "type": "indirect",
                                                "attributes": 0, "factor": 100, "base": 3},
        }.items():
            self.assertEqual(json.loads((self.tmp / f"{name}.in").read_text()), question | {"release": 19})

    def test_each_wrong_field_is_named(self):
        for only, bend, said in [
            ("decode/probe-15", "s/probe/ordinary/", 'kind: found "ordinary", expected "probe"'),
            ("decode/probe-15", 's/"factor": 0/"factor": 100/', "factor: found 100, expected 0"),
            ("decode/probe-15", "s/null/1/", "base: found 1, expected nothing"),
            ("decode/ordinary-98818", "s/copy/kopy/", "copy: found nothing, expected 3"),
            ("decode/fs-256", r"s/\[1/[2/", "passes: found [2,0,0,0], expected [1,0,0,0]"),
            ("encode/ordinary-32-32-7", "s/3761242304/-533724992/", "value: found -533724992, expected 3761242304"),
        ]:
            self.assertEqual(self.failure(only, bend), f"FAIL {only}: wrong-value: {said}")
        self.assertIn("bad-output: {out}:2: not JSON", self.failure("decode/fs-0", "s/}//"))

    def test_constant_subjects_fail(self):
        found = self.outcomes(1, "conform", "--discriminators", "true {in} {out}")
        self.assertEqual((found["encode/ordinary-4096-0-0"], found["decode/fs-0"]), ("accepted", "bad-output"))
        found = self.outcomes(1, "conform", "--discriminators", "false {in} {out}")
        self.assertEqual((found.get("encode/ordinary-4096-0-0"), found["decode/fs-0"]), (None, "rejected"))
        found = self.outcomes(1, "conform", "--discriminators", "sh -c 'kill -ABRT $$' {in} {out}")
        self.assertEqual(found["encode/ordinary-4096-0-0"], "crash")

    def test_wrong_use(self):
        for words, said in [(["--for", "llvm-3.8"], "no row is about release 3"), (["--for", "gcc-12"], "of LLVM")]:
            self.assertIn(said, self.runner(2, "conform", "--discriminators", subject(), *words))
        (self.suite / TABLE.name).write_text(TABLE.read_text().replace("\t514\t", "\t5x4\t"))
        self.assertRegex(self.runner(2, "conform", "--discriminators", subject()), r'tsv:\d+: found "5x4", expected')


support.main()
