"""Runs the recipes of docs/conformance.md as they are written, on a sample of the suite."""
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import support

VECTORS = support.ROOT / "conformance" / "vectors"
PROGRAM = "int main(int count, char **words) {\n    count += *words[0];\n    return count;\n}\n"

# The sample keeps this quick, and a sanitizer build cannot run under the memory limit.
WRAPPER = """case $1 in
conform) verb=$1; shift; set -- "$verb" --max-memory none --timeout 60 --generated 2 --suite {suite} "$@" ;;
esac
exec {sprof42} "$@"
"""


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (support.ROOT / "docs" / page).read_text(), re.DOTALL)


class Recipes(support.Case):
    def install(self, name, script):
        file = self.tmp / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("#!/bin/sh\n" + script)
        file.chmod(0o755)

    def sample_suite(self):
        whole, sample = VECTORS, self.tmp / "suite"
        sample.mkdir()
        for folder in filter(os.path.isdir, whole.iterdir()):
            (sample / folder.name).symlink_to(folder)
        shutil.copy(whole / "discriminators.tsv", sample)
        rows = (whole / "manifest.tsv").read_text().splitlines(keepends=True)
        (sample / "manifest.tsv").write_text("".join(
            row for number, row in enumerate(rows) if number < 2 or number % 50 == 0 or "/minimal\t" in row))
        return sample

    def test_recipes(self):
        program = shlex.quote(str(support.SPROF42))
        self.install("sprof42", WRAPPER.format(sprof42=program, suite=shlex.quote(str(self.sample_suite()))))
        self.ok("cc", "-g", "-x", "c", "-", "-o", self.tmp / "app", stdin=PROGRAM.encode())
        (self.tmp / "example").write_text("main:20:10\n 1: 10\n 2: 10\n")
        self.install("my-validator", f'exec {program} check "$@"\n')
        self.install("my-probe-tool", f'exec {shlex.quote(str(Path(__file__).resolve().parent))}/probe_subject "$@"\n')
        self.install("my-producer", f'exec {program} convert --to ext103 example "$@"\n')
        for name in "my-tool", "old/my-tool":
            self.install(name, f'exec {program} convert --lossy --to ext103 "$@"\n')
        scripts = ['cd "$0"; PATH=$0:$PATH\n' + block for block in blocks("conformance.md", "sh")]
        self.assertGreaterEqual(len(scripts), 3)
        for script in scripts:
            self.ok("sh", "-ec", script, self.tmp)
        self.assertIn("<testcase", (self.tmp / "junit.xml").read_text())
        self.assertIn("<th scope=col>old", (self.tmp / "matrix.html").read_text())
        # The first recipe is a gate: these lines are not in the program.
        (self.tmp / "example").write_text("main:20:10\n 41: 10\n 42: 10\n")
        self.assertEqual(support.run("sh", "-ec", scripts[0], self.tmp).returncode, 1)

    def test_examples_are_real(self):
        minimal = (VECTORS / "raw102/minimal.json").read_text()
        self.assertEqual(blocks("adopting.md", "json"), [minimal])
        self.assertEqual(json.loads(*blocks("conformance.md", "json")), {"profile": json.loads(minimal)["profile"]})
        self.ok(support.SPROF42, "conform", "--export", "lit", self.tmp, "--only", "raw103/minimal")
        self.assertEqual(blocks("adopting.md", "text"),
                         [(self.tmp / "raw103/minimal.test").read_text().partition("\n\n")[2]])


support.main()
