"""Runs the recipes of docs/compat.md as they are written, the GitHub action's too, on a few inputs."""
import os
import re
import subprocess

import support
from builds import CONVERTER
from fixtures import EXAMPLE, command

PAGE = (support.ROOT / "docs/compat.md").read_text()

# Few inputs keep this quick, and a sanitizer build cannot run under the memory limit.
SPROF42 = """case $1 in
conform | compat) verb=$1; shift; set -- "$verb" --max-memory none --timeout 60 --only "$INPUTS" "$@" ;;
esac
exec {program} "$@"
"""
MY_TOOL = """output=binary
[ "$1" != --text ] || {{ output=text; shift; }}
exec {program} "$output" "$1" "$3"
"""


class Recipes(support.Case):
    def install(self, name, script, *words):
        file = self.tmp / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("#!/bin/sh\n" + script.format(program=command(*words)))
        file.chmod(0o755)

    def shell(self, status, script, **variables):
        environment = {**os.environ, "PATH": f"{self.tmp}:{os.environ['PATH']}",
                       "INPUTS": "*/minimal,*/example,text/tab*,raw103/*cut*", **variables}
        done = subprocess.run(["bash", "-ec", script], cwd=self.tmp, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done)
        return done.stdout

    def setUp(self):
        super().setUp()
        self.install("sprof42", SPROF42, support.SPROF42)
        for folder, changes in ("old", "none"), ("new", "chatter"), ("next", "bump"):
            self.install(f"{folder}/my-tool", MY_TOOL, CONVERTER, changes)
        (self.tmp / "app.afdo").write_bytes(EXAMPLE)
        self.blocks = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
        self.shell(0, self.blocks[0])

    def test_recipes(self):
        self.assertGreaterEqual(len(self.blocks), 5)
        for block in self.blocks[1:]:
            self.shell(0, block)
        words, = re.findall(r"^(the old side refuses.*) \[", PAGE, re.M)
        self.assertRegex((self.tmp / "approved.txt").read_text(), rf"\A{words} \[\w+\]\n\Z")

    def test_first_example(self):
        support.llvm_profdata("22")
        lines = re.search(r"```console\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()
        printed = self.shell(1, "\n".join(line[2:] for line in lines[:2]), INPUTS="ext103/symbol-list").splitlines()
        self.assertEqual([line for line in lines[2:] if line not in printed], ["..."])

    def action(self, status, **changed):
        """Runs the step of action.yml as a runner would, with the page's inputs. Returns each gate's verdict."""
        text = (support.ROOT / "action.yml").read_text()
        names = dict(re.findall(r"^ +(\w+): \$\{\{ inputs\.([\w-]+) \}\}$", text, re.M))
        inputs = dict(re.findall(r"^    ([\w-]+): (.*)$", re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1], re.M))
        inputs.update(changed, command=str(self.tmp / "sprof42"))
        self.assertLessEqual(inputs.keys(), set(names.values()))
        output = self.shell(status, re.search("run: '(.*)'", text)[1], GITHUB_ACTION_PATH=str(support.ROOT),
                            **{variable: inputs.get(name, "") for variable, name in names.items()})
        return dict(re.findall(r"([a-z]+) gate: (passes|fails)", output))

    def test_action(self):
        passes = {"compat": "passes", "reader": "passes", "writer": "passes"}
        self.assertEqual(self.action(0), passes)
        for changes, other in ("drop-heads", "writer"), ("read-lines-off", "reader"):
            self.install("new/my-tool", MY_TOOL, CONVERTER, changes)
            self.assertEqual(self.action(1), {**passes, "compat": "fails", other: "fails"})

    def test_action_with_bad_inputs(self):
        self.assertEqual(self.action(2, old="$(touch run) {in} {out}"), {"reader": "passes", "writer": "passes"})
        self.assertFalse((self.tmp / "run").exists())
        for inputs in {"new": ""}, {"mode": "gates"}, {"mode": "check"}, {"binary": "app"}:
            self.assertEqual(self.action(2, **inputs), {})


support.main()
