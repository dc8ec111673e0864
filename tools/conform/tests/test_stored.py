"""The baselines and reports that `conform` of sprof42 1.0.0 wrote, with suite 2, still work.

The files in stored-1.0/conform come from the arguments below. Never write them again with a later release.
"""
import json
import os
import shutil
from pathlib import Path

import support

STORED = support.ROOT / "tools/runner/tests/stored-1.0/conform"
READER, WRITER = ("--reader", "true {in}"), ("--writer", "cp {in} {out}", "--strict", "--generated", 3)
CHANGED = "--only", "*/context-*,*/cut-inside-working-set"
WHOLE = "SPROF42_WHOLE_SUITE" in os.environ  # otherwise the reader gets only the vectors around those that changed
BASELINES = {"reader": READER + CHANGED * (not WHOLE),
             "writer": (*WRITER, "--only", "generated/*,profile/text/ex*")}
REPORTS = {"reader": (*READER, "--name", "lax", "--only", "raw102/minimal,raw102/example,text/context-empty"),
           "writer": (*WRITER, "--only", "generated/*")}
NO_LONGER_MALFORMED = {"ext103/context-string-without-location accepted",
                       "text/context-caller-without-location accepted",
                       *(f"gcov{version}/cut-inside-working-set accepted" for version in (1, 2, 704))}


def entries(baseline):
    return set(baseline.read_text().splitlines()[3:])


class Stored(support.Case):
    def test_baselines_pass_and_are_updated_in_place(self):
        for mode, words in BASELINES.items():
            old = STORED / f"{mode}.txt"
            baseline = Path(shutil.copy(old, self.tmp))
            report = json.loads(self.ok(support.SPROF42, "conform", *words, "--baseline", baseline, "--report", "json"))
            tried = {result["id"] for result in report["results"]}
            known = [entry for entry in entries(old) - NO_LONGER_MALFORMED if WHOLE or entry.split()[0] in tried]
            self.assertEqual(report["totals"]["known"], len(known))
            self.assertGreater(len(known), 3)
            self.ok(support.SPROF42, "conform", *words, "--baseline", baseline, "--update-baseline",
                    *CHANGED * (mode == "reader"))
            self.assertEqual(entries(old) - entries(baseline), entries(old) & NO_LONGER_MALFORMED)

    def test_same_run_gives_the_same_reports(self):
        for mode, words in REPORTS.items():
            self.assertEqual(support.sprof42("conform", *words, "--report", "tsv").stdout,
                             (STORED / f"{mode}.tsv").read_bytes())
            old = json.loads((STORED / f"{mode}.json").read_text())
            new = json.loads(support.sprof42("conform", *words, "--report", "json").stdout)
            self.assertLessEqual(old.keys(), new.keys())
            for report in old, new:
                del report["suite"]
                for result in report["results"]:  # these two have paths
                    result.update({key: "" for key in ("reproduce", "command") if key in result})
            self.assertEqual({key: new[key] for key in old}, old)

    def test_reports_make_a_matrix(self):
        for kind in "tsv", "json":
            files = [STORED / f"{mode}.{kind}" for mode in REPORTS]
            rows = self.ok(support.SPROF42, "conform", "--matrix", *files, "--report", "tsv").decode().splitlines()
            self.assertEqual((rows[1], rows[2], rows[-1]), (
                "id\tclass\trule\tlax\tcp", "generated/1\t-\t-\t-\torder-dependent",
                "text/context-empty\tmalformed\tCONTEXT-SYNTAX\taccepted\t-"))
            self.assertRegex(self.ok(support.SPROF42, "conform", "--matrix", *files).decode(),
                             r"(?s)<h2 id=reader>.*<dt>lax.*66%<small>2/3.*<h2 id=writer>.*<dt>cp.*0%<small>0/3")


support.main()
