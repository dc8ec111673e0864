"""The recipe and the examples of docs/weekly.md do what the page says."""
import os
import re
import shutil
import subprocess

import support
from cli import cli
from support import ROOT, SPROF42

PAGE = (ROOT / "docs/weekly.md").read_text()


class Page(cli.Case):
    def shell(self, script):
        return subprocess.run(["bash", "-ec", script], cwd=self.tmp, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True, env={**os.environ, "PATH": f"{SPROF42.parent}:{os.environ['PATH']}"})

    def test_the_examples(self):
        shutil.copytree(ROOT / "tests/weekly/example", self.tmp, dirs_exist_ok=True)
        examples = re.findall(r"(?s)```console\n\$ (.*?)\n(.*?)```", PAGE)
        self.assertEqual(len(examples), 3)
        for command, output in examples:
            self.assertEqual(self.shell(command).stdout, output)

    def test_the_recipe_takes_a_usual_week_and_stops_an_odd_one(self):
        recipe = re.search(r"(?s)```sh\n(.*?)```", PAGE)[1]
        (self.tmp / "app").symlink_to(SPROF42)
        (self.tmp / "collected").mkdir()
        for counts, status, kept in (((90, 10), 0, b" 1: 180\n"), ((10, 90), 1, b" 1: 88\n")):
            checked_in = self.file("app.afdo", self.convert(b"main:100:1\n 1: 88\n 2: 12\n", "ext103"))
            for day in ("monday", "friday"):
                self.file(f"collected/{day}.afdo", b"main:100:1\n 1: %d\n 2: %d\n" % counts)
            done = self.shell(recipe)
            self.assertEqual(done.returncode, status, done.stdout)
            self.assertIn(kept, self.convert(checked_in))


if __name__ == "__main__":
    support.main()
