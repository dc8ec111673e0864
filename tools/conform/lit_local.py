"""Tells the tests which release they run, and which formats it reads."""
import re
import subprocess
from typing import Any, Dict, List


def configure(config: Any, lit_config: Any, formats: Dict[int, List[str]]) -> None:
    config.suffixes = [".test"]
    config.excludes = ["Inputs"]
    try:
        version = subprocess.check_output(["llvm-profdata", "--version"], env=config.environment, text=True)
        major = int(re.findall(r"LLVM version (\d+)", version)[0])
    except (OSError, subprocess.CalledProcessError, IndexError):
        major = 0
    if major < min(formats):
        lit_config.fatal(f"found no llvm-profdata of release {min(formats)} or later; name its folder with --path")

    # A later release is expected to behave as the last recorded one.
    release = min(major, max(formats))
    config.available_features.add(f"llvm-profdata-{release}")
    config.available_features.update(f"sample-profile-{name}" for name in formats[release])
