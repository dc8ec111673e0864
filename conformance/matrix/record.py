#!/usr/bin/env python3
"""Runs every llvm-profdata release again, and rewrites matrix.tsv, its notes and the baselines.

usage: conformance/matrix/record.py SPROF42 [IDS] 2>failures.txt
With IDS, a list as for --only, just those rows are renewed. It must select a vector that has a meaning.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

import releases


def renew_rows(fresh: Path, partial: bool) -> None:
    lines = fresh.read_text().splitlines(keepends=True)
    kept = releases.MATRIX.read_text().splitlines(keepends=True)[2:] if partial else []
    rows = {line.split("\t")[0]: line for line in kept + lines[2:]}
    releases.MATRIX.write_text("".join(lines[:2] + [rows[name] for name in sorted(rows)]))


def main(sprof42: str, only: str = "") -> None:
    programs = {release: releases.find(release) or sys.exit("nothing was recorded") for release in releases.RELEASES}
    with tempfile.TemporaryDirectory() as folder:
        tables = []
        for role in releases.ROLES:
            for release, program in programs.items():
                tables.append(Path(folder, f"{release}-{role}"))
                command = [sprof42, "conform", *releases.conform_options(release, role, program),
                           "--report", "tsv", "-o", str(tables[-1]), *["--only", only] * bool(only)]
                if role in releases.GATED.get(release, []):
                    command += ["--baseline", str(releases.baseline(release, role)), "--update-baseline"]
                done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
                if done.returncode not in (0, 1):
                    sys.exit(f"release {release} could not be run, so the matrix is unchanged")
                print(done.stdout, file=sys.stderr, flush=True)
                print(done.stdout.splitlines()[-1], flush=True)
        joined = Path(folder, "joined")
        subprocess.run([sprof42, "conform", "--matrix", *map(str, tables), "--report", "tsv", "-o", str(joined)],
                       check=True)
        renew_rows(joined, bool(only))
    for script in "errata.py", "notes.py":
        if subprocess.run([sys.executable, "-B", str(releases.HERE / script)]).returncode:
            sys.exit(f"the results are recorded; mend errata.tsv and the errata page, then run {script}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
