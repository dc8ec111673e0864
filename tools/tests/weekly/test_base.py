"""The action's comparison with the base branch, in a checkout as shallow as a workflow's."""
import os
import re
import shutil
import subprocess

import support
import cli
from support import ROOT, SPROF42

ODD = "a b,c:%.prof"


class Base(cli.Case):
    def setUp(self):
        super().setUp()
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith(("GIT", "INPUT_"))}
        (self.tmp / "origin").mkdir()
        self.git("origin", "init", "-qb", "main")
        self.commit({"same.prof": "f:1:0\n 1: 1\n", ODD: "f:1:0\n 1: 1\n", "mended.prof": "junk\n"})
        self.git("origin", "checkout", "-qb", "update")
        self.commit({ODD: "f:2:0\n 1: 1\n 2: 1\n", "new.prof": "f:1:0\n 1: 1\n", "mended.prof": "f:1:0\n 1: 1\n"})
        self.git(".", "clone", "-q", "--depth=1", f"file://{self.tmp}/origin", "checkout")

    def git(self, folder, *words):
        subprocess.run([cli.tool("git"), "-c", "user.name=t", "-c", "user.email=t", *words], cwd=self.tmp / folder,
                       env=self.environment, check=True)

    def commit(self, files):
        for name, content in files.items():
            self.file(f"origin/{name}", content)
        self.git("origin", "add", ".")
        self.git("origin", "commit", "-qm", "profiles")

    def action(self, status, base_ref="main", **inputs):
        """Runs the step of action.yml, and returns the level and message of each comparison."""
        text = (ROOT / "action.yml").read_text()
        inputs = {"command": str(SPROF42), "mode": "check", **{key.replace("_", "-"): inputs[key] for key in inputs}}
        variables = re.findall(r"^ +(\w+): \$\{\{ inputs\.([\w-]+) \}\}$", text, re.M)
        environment = {**self.environment, "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_BASE_REF": base_ref,
                       **{variable: inputs.get(name, "") for variable, name in variables}}
        done = subprocess.run([ROOT / "share/run-action"], env=environment, cwd=self.tmp / "checkout",
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done)
        self.assertTrue(all(line.startswith("::") for line in done.stdout.splitlines()), done.stdout)
        return re.findall(r"(?m)^::(\w+) (.*)title=sprof42 similarity::(.*)", done.stdout)

    def test_the_minimum_decides(self):
        files = f"same.prof\n{ODD}\nnew.prof"
        same, changed, new = self.action(1, files=files, min_similarity="60")
        self.assertEqual([same[0], changed[0], new[0]], ["notice", "error", "warning"])
        self.assertEqual(changed[1], "file=a b%2Cc%3A%25.prof,")
        self.assertIn("%0Asimilarity: 50.000%25, which is below", changed[2])
        self.assertIn("not compared", new[2])
        self.assertEqual(self.action(0, files=files, min_similarity="50")[1][0], "notice")

    def test_a_failed_check_is_not_hidden(self):
        self.action(1, files="same.prof", min_similarity="0", options="--min-functions 2")

    def test_a_base_of_its_own_outranks_that_of_the_pull_request(self):
        self.action(0, files=ODD, min_similarity="100", base="HEAD")
        self.assertIn("50.000", self.action(0, base_ref="", files=ODD, base="main")[0][2])

    def test_steps_back_in_a_shallow_checkout(self):
        for index, base in enumerate(("HEAD^", "HEAD~1", "update~", "HEAD^1^0")):
            shutil.move(self.tmp / "checkout", self.tmp / f"used-{index}")
            self.git(".", "clone", "-q", "--depth=1", f"file://{self.tmp}/origin", "checkout")
            self.assertIn("50.000", self.action(0, files=ODD, base=base)[0][2])
        self.assertIn("no such commit", self.action(2, files=ODD, base="HEAD~5")[0][2])

    def test_a_checkout_of_another_user(self):
        self.environment["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
        self.assertIn("100.000", self.action(0, files=ODD, base="HEAD")[0][2])

    def test_a_checkout_without_git(self):
        shutil.rmtree(self.tmp / "checkout/.git")
        self.assertIn("needs git before actions/checkout", self.action(2, files=ODD, base="main")[0][2])

    def test_nothing_is_compared_unless_asked_and_possible(self):
        self.assertEqual(self.action(0, files=ODD), [])
        self.assertIn("No profile was compared", self.action(0, base_ref="", files=ODD, min_similarity="99")[0][2])

    def test_what_cannot_be_compared_fails(self):
        self.assertIn("Cannot fetch", self.action(2, files=ODD, base="absent")[0][2])
        self.action(2, files=ODD, base="--upload-pack=touch ran")
        self.assertFalse((self.tmp / "checkout/ran").exists())
        self.action(2, files=ODD, min_similarity="high")
        self.action(2, files=f"mended.prof\n{ODD}", min_similarity="99")


if __name__ == "__main__":
    support.main()
