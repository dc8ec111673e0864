"""Builds the program of a plan, in a folder that also keeps what the compiler and the producer said about it."""
import functools
import hashlib
import json
import shutil
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Union

import compilers
import support
import generator
from generator import Plan

PROGRAMS = Path(__file__).resolve().parent.parent / "programs"
# The drivers of real programs, and what else they need. RapidJSON 1.1 has an unused template that clang 22 refuses.
REAL = {"images": ("images.c", "/usr/include/stb/stb_image.h"),
        "documents": ("documents.cc", "/usr/include/rapidjson/document.h")}


class Refused(Exception):
    """A compiler, linker or producer fails on this plan, before any profile is used."""


def run(*words: Union[str, Path], stdin: str = "", folder: Union[Path, None] = None) -> str:
    if not shutil.which(words[0]):
        raise unittest.SkipTest(f"{words[0]} is not installed")
    done = subprocess.run(words, input=stdin, cwd=folder, capture_output=True, text=True, errors="replace", timeout=600)
    if done.returncode:
        first_line = done.stderr.strip().partition("\n")[0]
        raise Refused(f"{Path(words[0]).name} ends with {done.returncode}: {first_line}")
    return done.stdout


@functools.lru_cache(maxsize=None)
def find_compiler(name: str, language: str) -> compilers.Compiler:
    path = shutil.which(name)
    if not path:
        path = support.run(support.ROOT / "ci/compiler-release", "--no-install", name).stdout.decode().strip()
    if path and language == "c++":
        path = str(Path(path).with_name(Path(path).name.replace("gcc", "g++").replace("clang", "clang++")))
    if not path or not Path(path).exists():
        raise unittest.SkipTest(f"{name} for {language} is not installed")
    family, release = name.split("-")
    return compilers.Compiler((path,), family, int(release))


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:20]


class Build(NamedTuple):
    plan: Plan
    compiler: compilers.Compiler
    arguments: list[str]
    units: list[str]
    folder: Path

    @property
    def program(self) -> Path:
        return self.folder / "app"

    def remembered(self, question: object, answer: Callable[[], Any]) -> Any:
        """The answer must not depend on sprof42, and must survive a trip through JSON."""
        path = self.folder / f"{digest(question)}.json"
        if not path.exists():
            try:
                text = json.dumps({"answer": answer()})
            except Refused as refusal:
                text = json.dumps({"refused": str(refusal)})
            path.with_suffix(".part").write_text(text)
            path.with_suffix(".part").replace(path)
        kept = json.loads(path.read_text())
        if "refused" in kept:
            raise Refused(kept["refused"])
        return kept["answer"]


def sources_and_arguments(plan: Plan) -> tuple[dict[str, str], list[str]]:
    arguments = generator.arguments(plan)
    if plan.features[0] not in REAL:
        return generator.sources(plan), arguments
    driver, header = REAL[plan.features[0]]
    if not Path(header).exists():
        raise unittest.SkipTest(f"{header} is not installed")
    arguments += ["-DNDEBUG", "-idirafter", "/usr/include"]
    if plan.language == "c++":
        arguments.append("-fpermissive" if plan.gcc else "-fdelayed-template-parsing")
    return {driver: (PROGRAMS / driver).read_text()}, arguments


def build(plan: Plan, cache: Path) -> Build:
    compiler = find_compiler(plan.compiler, plan.language)
    sources, arguments = sources_and_arguments(plan)
    folder = cache / digest(compiler, Path(compiler.command[0]).stat().st_size, sources, arguments)
    built = Build(plan, compiler, arguments, [name for name in sources if not name.endswith(".h")], folder)

    def link() -> str:
        for name, text in sources.items():
            (folder / name).write_text(text)
        return run(*compiler.command, *arguments, *built.units, "-lm", "-o", "app", folder=folder)
    folder.mkdir(parents=True, exist_ok=True)
    built.remembered("link", link)
    return built
