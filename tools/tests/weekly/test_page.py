"""The recipe and the examples of docs/weekly.md do what the page says."""
import os
import re
import shutil
import subprocess

import support
import cli
from support import ROOT, SPROF42

PAGE = (ROOT / "docs/weekly.md").read_text()


class Page(cli.Case):
    def shell(self, script):
        return subprocess.run(["bash", "-ec", script], cwd=self.tmp, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, env={**os.environ, "PATH": f"{SPROF42.parent}:{os.environ['PATH']}"})

    def test_the_examples(self):
        shutil.copytree(ROOT / "tools/tests/weekly/example", self.tmp, dirs_exist_ok=True)
        examples = re.findall(r"(?s)```console\n\$ (.*?)\n(.*?)```", PAGE)
        self.assertEqual(len(examples), 3)
        for command, output in examples:
            self.assertEqual(self.shell(command).stdout, output)

    def test_the_recipe_takes_a_usual_week_and_stops_an_odd_one(self):
        recipe = re.search(r"(?s)```sh\n(.*?)```", PAGE)[1]
        source = self.file("app.c", "volatile int v;\nint main(void) {\n    v = 1;\n    return v;\n}\n")
        self.ok(cli.tool("clang-22"), "-O2", "-g", "-fdebug-info-for-profiling", source, "-o", self.tmp / "app")
        (self.tmp / "collected").mkdir()
        week = b"main:1000000:1\n 1: %d\n 2: %d\n"
        for counts, status, kept in (((450000, 50000), 0, b" 1: 900000\n"), ((50000, 450000), 1, b" 1: 880000\n"),
                                     ((4400, 600), 1, b" 1: 880000\n")):
            checked_in = self.file("app.afdo", self.convert(week % (880000, 120000), "ext103"))
            for day in ("monday", "friday"):
                self.file(f"collected/{day}.afdo", week % counts)
            done = self.shell(recipe)
            self.assertEqual(done.returncode, status, done.stdout)
            self.assertIn(kept, self.convert(checked_in))


if __name__ == "__main__":
    support.main()
