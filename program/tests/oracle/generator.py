"""Turns a seed into a plan: a compiler, flags and language features. A plan is one line, and gives the sources."""
import random
import re
from typing import NamedTuple

import features

COMPILERS = ("clang-14", "clang-19", "clang-22", "clang-23", "gcc-12", "gcc-15", "gcc-16")

# A plan names flags by these short names.
FLAGS = {
    "profiling": "-fdebug-info-for-profiling",
    "probes": "-fpseudo-probe-for-profiling",
    "flow-sensitive": "-mllvm -enable-fs-discriminator",
    "unique-names": "-funique-internal-linkage-names",
    "hot-cold-split": "-mllvm -hot-cold-split=true -mllvm -hotcoldsplit-threshold=0",
    "block-sections": "-fbasic-block-sections=all",
    "partial-inlining": "-mllvm -enable-partial-inlining -mllvm -skip-partial-inlining-cost-analysis",
    "split-dwarf": "-g -gsplit-dwarf",
    "lto": "-flto",
    "thin-lto": "-flto=thin",
    "lld": "-fuse-ld=lld",
    "gold": "-fuse-ld=gold",
    "icf": "-ffunction-sections -Wl,--icf=all",
    "gc-sections": "-Wl,--gc-sections",
    "no-pie": "-fno-pie -no-pie",
}
# These flags seldom change anything in a program without that feature.
NEEDED_FEATURES = {"hot-cold-split": "unlikely", "partial-inlining": "partial"}


class Plan(NamedTuple):
    compiler: str
    language: str  # "c" or "c++"
    form: str  # of the profile: "text", "binary", "md5", "contexts" or "gcov"
    seed: int  # of the statements
    features: tuple[str, ...]  # or the name of a real program
    flags: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join([self.compiler, self.language, self.form, str(self.seed), ",".join(self.features), *self.flags])

    @staticmethod
    def parse(line: str) -> "Plan":
        compiler, language, form, seed, names, *flags = line.split()
        return Plan(compiler, language, form, int(seed), tuple(names.split(",")), tuple(flags))

    @property
    def gcc(self) -> bool:
        return self.compiler.startswith("gcc")

    @property
    def release(self) -> int:
        return int(self.compiler.partition("-")[2])


def one_of(chance: random.Random, weights: dict[str, int]) -> list[str]:
    return chance.choices(list(weights), list(weights.values()))[0].split()


def clang_flags(chance: random.Random, compiler: str) -> list[str]:
    flags = one_of(chance, {"-gline-tables-only": 4, "-g": 4, "-gdwarf-4": 1, "split-dwarf": 1})
    flags += one_of(chance, {"profiling": 10, "profiling flow-sensitive": 3, "probes": 6, "profiling probes": 1, "": 1})
    flags += one_of(chance, {"": 4, "unique-names": 1})
    flags += one_of(chance, {"": 9, "hot-cold-split": 1, "partial-inlining": 1,
                             "block-sections": "probes" not in flags})  # clang cannot assemble the two together
    lto = compiler != "clang-23" and "split-dwarf" not in flags  # no linker here reads the bitcode of 23
    return flags + one_of(chance, {"": 4, "lld": 2, "gold": 1, "lld icf": 1, "gold icf": 1, "lld lto": lto,
                                   "lld thin-lto": 2 * lto})


def gcc_flags(chance: random.Random) -> list[str]:
    flags = one_of(chance, {"-g": 6, "-g1": 2, "-gdwarf-4": 1, "split-dwarf": 1})
    flags += one_of(chance, {"": 6, "-fno-partial-inlining": 1, "-fno-reorder-blocks-and-partition": 1,
                             "-fno-ipa-icf": 1})
    return flags + one_of(chance, {"": 5, "lld": 1, "gold": 1, "gold icf": 1, "lto": 2 * ("split-dwarf" not in flags)})


def plan(seed: int) -> Plan:
    chance = random.Random(seed)
    compiler = COMPILERS[seed % len(COMPILERS)]
    language = chance.choice(("c", "c++"))
    names = chance.sample(sorted(features.C), 3 if language == "c" else 1)
    names += chance.sample(sorted(features.CPLUSPLUS), 3 - len(names))
    flags = one_of(chance, {"-O1": 1, "-O2": 5, "-O3": 2, "-Os": 1})
    flags += gcc_flags(chance) if compiler.startswith("gcc") else clang_flags(chance, compiler)
    flags += one_of(chance, {"": 3, "no-pie": 1}) + one_of(chance, {"": 5, "gc-sections": 1})
    names += [name for flag, name in NEEDED_FEATURES.items() if flag in flags and name not in names]
    forms = {"binary": 3, "md5": 1} if "flow-sensitive" in flags else {"text": 5, "binary": 2, "md5": 1, "contexts": 1}
    form = "gcov" if compiler.startswith("gcc") else one_of(chance, forms)[0]
    return Plan(compiler, language, form, seed, tuple(names), tuple(flags))


def expanded(piece: str, name: str, chance: random.Random) -> str:
    """The prefix keeps a feature's name from being a keyword."""
    piece = re.sub("@", lambda _: features.statements(chance), piece.replace("$", f"f_{name}"))
    return piece and "\n" * chance.randint(1, 9) + piece + "\n"


def sources(plan: Plan) -> dict[str, str]:
    """A feature's statements do not depend on the other features, so that shrinking leaves them as they are."""
    first, second, header = '#include "app.h"\n', '#include "app.h"\n', features.HEADER
    for name in plan.features:
        chance = random.Random(f"{plan.seed} {name}")
        pieces = [expanded(piece, name, chance) for piece in features.ALL[name]]
        first, second, header = first + pieces[0], second + pieces[1], header + pieces[2]
    first += "\nint main(int x, char **words) {\n" + "".join(f"    f_{name}(x);\n" for name in plan.features)
    first += "    return sink;\n}\n"
    rest = "\nvolatile int sink;\nKEPT void mark(int x) {\n    sink = x;\n    if (sink < 0)\n        sink = 1;\n}\n"
    suffix = "c" if plan.language == "c" else "cc"
    return {f"first.{suffix}": first, f"second.{suffix}": second + rest, "app.h": header}


def arguments(plan: Plan) -> list[str]:
    words = ["-w", *(word for flag in plan.flags for word in FLAGS.get(flag, flag).split())]
    if "coroutine" in plan.features:
        words.append("-std=c++20")
    if "openmp" in plan.features:  # a program that is never run needs no OpenMP library
        words += ["-fopenmp"] if plan.gcc else ["-Xclang", "-fopenmp", "-Wl,--defsym=__kmpc_fork_call=main"]
    return words
