#!/usr/bin/env python3
"""Prints the guard file of a release, from its header on standard input.

usage: tests/promises/declarations.py <codec/include/sprof42.h >tests/promises/interface-MAJOR.MINOR.h
Then run clang-format -i on that file.
"""
import re
import sys


def version_of(header: str) -> str:
    return str(re.findall(r'#define SPROF42_VERSION "(.*)"', header)[0])


def declarations(header: str) -> str:
    """The header without its comments, its macros and what it says to C++."""
    text = re.sub(r"(?s) */\*.*?\*/|#ifdef __cplusplus\n.*?#endif\n", "", header)
    text = re.sub(r"(?m)^#.*\n|SPROF42_(API|MUST_USE) ", "", text)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


if __name__ == "__main__":
    given = sys.stdin.read()
    print(f"/* The declarations of release {version_of(given)}, which test_interface.py holds the header to. "
          f"Never edit it. */\n{declarations(given)}", end="")
