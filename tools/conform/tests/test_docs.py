"""Runs the recipes of docs/conformance.md as they are written, on a sample of the suite."""
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import support

VECTORS = support.ROOT / "conformance" / "vectors"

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
        self.install("my-validator", f'exec {program} check "$@"\n')
        self.install("my-probe-tool", f'exec {shlex.quote(str(Path(__file__).resolve().parent))}/probe_subject "$@"\n')
        for name in "my-tool", "old/my-tool":
            self.install(name, f'exec {program} convert --lossy --to ext103 "$@"\n')
        scripts = ['cd "$0"; PATH=$0:$PATH\n' + block for block in blocks("conformance.md", "sh")]
        self.assertGreaterEqual(len(scripts), 2)
        for script in scripts:
            self.ok("sh", "-ec", script, self.tmp)
        self.assertIn("<testcase", (self.tmp / "junit.xml").read_text())
        self.assertIn("<th scope=col>old", (self.tmp / "matrix.html").read_text())

    def test_example_is_real(self):
        minimal = (VECTORS / "raw102/minimal.json").read_text()
        self.assertEqual(json.loads(*blocks("conformance.md", "json")), {"profile": json.loads(minimal)["profile"]})


support.main()
