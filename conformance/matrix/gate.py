"""What ci/differential runs. usage: gate.py SPROF42"""
import subprocess
import sys

import generated
import releases


def main(sprof42: str) -> int:
    passed, skipped = True, []
    for release, roles in releases.GATED.items():
        program = releases.find(release)
        if not program:
            skipped.append(f"the baselines of {release}" + " and the generated profiles" * (release == "22"))
            continue
        for role in roles:
            passed &= not subprocess.run([sprof42, "conform", *releases.conform_options(release, role, program),
                                          "--baseline", str(releases.baseline(release, role))]).returncode
        if release == "22":
            passed &= generated.run(sprof42, program, 1000)
    for what in skipped:
        print(f"SKIPPED: {what}")
    return 1 if not passed else 77 if skipped else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
