"""Runs the recipes of docs/conformance.md as they are written, on a sample of the suite."""
import os
import re
import shlex

import support
from fixtures import EXAMPLE

# The sample keeps this quick, and a sanitizer build cannot run under the memory limit.
WRAPPER = """case $1 in
conform | compat) verb=$1; shift; set -- "$verb" --max-memory none --timeout 60 --generated 2 --suite {suite} "$@" ;;
esac
exec {sprof42} "$@"
"""


class Recipes(support.Case):
    def install(self, name, script):
        file = self.tmp / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("#!/bin/sh\n" + script)
        file.chmod(0o755)

    def sample_suite(self):
        whole, sample = support.ROOT / "conformance/vectors", self.tmp / "suite"
        sample.mkdir()
        for folder in filter(os.path.isdir, whole.iterdir()):
            (sample / folder.name).symlink_to(folder)
        rows = (whole / "manifest.tsv").read_text().splitlines(keepends=True)
        (sample / "manifest.tsv").write_text("".join(
            row for number, row in enumerate(rows) if number < 2 or number % 50 == 0 or "/minimal\t" in row))
        return sample

    def test_recipes(self):
        program = shlex.quote(str(support.SPROF42))
        self.install("sprof42", WRAPPER.format(sprof42=program, suite=shlex.quote(str(self.sample_suite()))))
        (self.tmp / "example").write_bytes(EXAMPLE)
        self.install("my-producer", f'exec {program} convert --to ext103 example "$@"\n')
        for name in "my-tool", "old/my-tool":
            self.install(name, f'exec {program} convert --lossy --to ext103 "$@"\n')
        blocks = re.findall(r"```sh\n(.*?)```", (support.ROOT / "docs/conformance.md").read_text(), re.DOTALL)
        self.assertGreaterEqual(len(blocks), 3)
        for block in blocks:
            self.ok("sh", "-ec", 'cd "$0"; PATH=$0:$PATH\n' + block, self.tmp)
        self.assertIn("<testcase", (self.tmp / "junit.xml").read_text())
        self.assertIn("<div>old</div>", (self.tmp / "matrix.html").read_text())


support.main()
