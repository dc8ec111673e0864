"""The four forms of report, and hostile names in each."""
import json
import os
import re
import unittest
import urllib.parse
from xml.etree import ElementTree

import cli
import support
from cli import CASES, CLEAN

NAME = b"a\n::error::b\r\x1b[2J\"\\'<c>&]]>%0A\xff\xe2\x80\xae\xc3\xa9"
SHOWN = r"""a\x0a::error::b\x0d\x1b[2J"\'<c>&]]>%0A\xff\xe2\x80\xaeé"""
# Raw 102: one function of that name, whose one record calls it.
HOSTILE = bytes.fromhex("ffe5d0b1f4c994a853 66 01") + NAME + bytes.fromhex("00 01 00 09 01 01 00 09 01 00 09 00")
FILE_NAME = "::error::\n<&\"\\,%25\x1b.prof"
ALL = sorted(CASES.glob("*/*"))


def closed(schema):
    """The schema allows new members. What we print must all be described, though."""
    for part in (schema, *schema["$defs"].values()):
        if "properties" in part:
            part["additionalProperties"] = False
    return schema


class Reports(cli.Case):
    def setUp(self):
        super().setUp()
        self.hostile = self.file(FILE_NAME, HOSTILE)

    def check(self, form, status, *words):
        return self.exits(status, "check", "--report", form, *words)[0]

    def test_json_follows_the_schema(self):
        try:
            import jsonschema
        except ImportError:
            raise unittest.SkipTest("python3-jsonschema is not installed")
        schema = json.loads((support.ROOT / "share/check-report.schema.json").read_text())
        jsonschema.Draft202012Validator.check_schema(schema)
        validator = jsonschema.Draft202012Validator(closed(schema))
        inflated = self.file("inflated", self.convert(b"f:0:0\n 1: 1\n", "ext103", "--compress"))
        report = json.loads(self.check("json", 2, *ALL, self.hostile, inflated, self.tmp / "absent", "--for=llvm-22",
                                       "--symbols", self.file("symbols", "common\n"), "--min-match=50"))
        validator.validate(report)
        self.assertIn("section", report["files"][-2]["findings"][0])
        report["files"][0]["verdict"] = "fine"
        self.assertFalse(validator.is_valid(report))

    def test_json_gives_the_place_as_its_format_has_it(self):
        def places(status, content):
            return {item["rule"]: {key: item[key] for key in ("line", "column", "offset", "section") if key in item}
                    for item in self.report(status, "-", "--min-functions=9", stdin=content)["findings"]}

        self.assertEqual(places(1, b"f:9:0\n 1: g:9\n  70000: 9\n")["LINE-RANGE"], {"line": 3, "column": 3})
        binary = places(1, cli.EXAMPLE_102)
        self.assertEqual((binary["ORDER-NAMES"], binary["GATE-FUNCTIONS"]),
                         ({"offset": cli.EXAMPLE_102.index(b"bar")}, {}))

    def test_junit(self):
        paths = [CLEAN, CASES / "text/tabs.prof", CASES / "binary/ext-v105.afdo", self.tmp / "absent"]
        (suite,) = ElementTree.fromstring(self.check("junit", 2, *paths))
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["4", "1", "2"])
        self.assertEqual([(case.get("name"), case[0].tag) for case in suite],
                         list(zip(map(str, paths), ["system-out", "failure", "error", "error"])))
        self.assertRegex(suite[1][0].text, r":2:1: error: .*\[TEXT-TAB\]")

    def test_github(self):
        path = CASES / "text/hex-checksum.prof"
        lines = self.check("github", 1, path, CASES / "text/totals-zero.prof").splitlines()
        self.assertRegex(lines[0], r"^::error file=.*/hex-checksum.prof,line=3,col=16,title=TEXT-SYNTAX::.*decimal")
        self.assertRegex(lines[-2], "^::warning .*title=TOTAL-ZERO::")
        self.assertRegex(lines[-1], "^::notice .*conforms")
        note, error, verdict = self.exits(1, "check", "-", "--report=github", "--min-functions=3", "--only=ORDER-NAMES",
                                          stdin=cli.EXAMPLE_102)[0].splitlines()
        self.assertRegex(note, r"^::notice file=-,title=ORDER-NAMES::-:0x10: .*\[ORDER-NAMES\]$")
        self.assertRegex(error, r"^::error file=-,title=GATE-FUNCTIONS::-: the profile has 2 .*\]%0Afix: ")
        self.assertRegex(verdict, "^::error file=-,title=sprof42::-: conforms")

    def test_hostile_names_in_text(self):
        symbols = self.file("symbols", "other\n")
        for words in (["check", self.hostile, "--symbols", symbols], ["show", self.hostile, "--top=1"],
                      ["diff", self.hostile, CLEAN], ["convert", self.hostile, "--to=text"]):
            done = support.sprof42(*words)
            text = (done.stdout + done.stderr).decode()
            self.assertIn(SHOWN, text.replace("\\\\", "\\"), words)
            self.assertNotRegex(text, "[\r\x1b\u202e]|\n::error|\n<")

    def test_hostile_names_in_json(self):
        result = self.report(0, self.hostile)
        self.assertEqual(result["path"], str(self.hostile))
        (function,) = self.json("show", self.hostile)["functions"]
        self.assertEqual(function["name"], NAME[:-6].decode() + r"\xff\xe2\x80\xaeé")
        self.assertIn(SHOWN, "".join(item["message"] for item in result["findings"]).replace("\\\\", "\\"))
        self.assertEqual(self.json("info", self.hostile)["path"], str(self.hostile))
        self.assertTrue(self.json("diff", self.hostile, CLEAN, status=1)["differences"])
        self.assertTrue(self.report(2, os.fsdecode(b"absent\xff"))["path"].endswith(r"\xff"))

    def test_a_long_name_keeps_its_characters(self):
        name = "x" + "é€😀" * 400
        self.assertEqual(self.json("show", "-", stdin=f"{name}:1:0\n".encode())["functions"][0]["name"], name)

    def test_hostile_names_in_junit(self):
        ((case,),) = ElementTree.fromstring(self.check("junit", 1, self.hostile, "--error", "suspicious"))
        self.assertEqual(case.get("name"), str(self.hostile).replace("\x1b", r"\x1b"))
        self.assertIn(SHOWN, case.find("failure").text.replace("\\\\", "\\"))

    def test_hostile_names_in_github(self):
        output = self.check("github", 0, self.hostile, "--only", "NAME-ODD")
        commands = [re.fullmatch(r"::(\w+) file=([^:,]*),title=([\w-]+)::([^\r\x1b]*)", line).groups()
                    for line in output[:-1].split("\n")]
        self.assertEqual([(level, title) for level, _, title, _ in commands],
                         [("warning", "NAME-ODD"), ("notice", "sprof42")])
        self.assertEqual(urllib.parse.unquote(commands[0][1]), str(self.hostile).replace("\x1b", r"\x1b"))
        self.assertIn(SHOWN, urllib.parse.unquote(commands[0][3]).replace("\\\\", "\\"))


if __name__ == "__main__":
    support.main()
