"""The small programs of cases.tsv. Each comes with its profile, in which every record has a count of its own."""
import re
from pathlib import Path
from typing import Callable, NamedTuple

import compilers

HEADER = "int test(int), left(int), right(int);\n"


class Program(NamedTuple):
    source: str
    profile: str
    applied: tuple[int, ...]  # counts that the compiler must apply
    unapplied: tuple[int, ...] = ()  # and counts that it must not
    flags: tuple[str, ...] = ()
    entries: tuple[tuple[str, int], ...] = ()  # entry counts that clang must give
    shows: tuple[tuple[str, str], ...] = ()  # what clang's output must show, in words and as a pattern


class Unbuildable(Exception):
    """The compiler refuses the source or its flags, even without a profile."""


class Setting(NamedTuple):
    compiler: compilers.Compiler
    folder: Path

    def plain_ir(self, source: str, *flags: str) -> str:
        """What clang makes of a source without a profile, from which come its names, probes and checksums."""
        (self.folder / "case.c").write_text(source)
        words = [*self.compiler.command, "-O2", "-g", "-S", "-emit-llvm", *flags, f"{self.folder}/case.c", "-o", "-"]
        failure, listing = compilers.execute(words, Path.cwd(), compilers.TIME_LIMIT)
        if failure:
            raise Unbuildable(f"{' '.join(flags)}: {failure}")
        return listing


def branch(name: str, gap: int = 0, qualifiers: str = "") -> str:
    """A function with a block for each record. A gap moves them, so that no other function's records fit it."""
    return (f"{qualifiers}int {name}(int x) {{\n" + "\n" * gap
            + "  if (test(x))\n    return left(x);\n  return right(x);\n}\n")


def records(count: int, gap: int = 0, indent: str = " ") -> str:
    """The arms get `count` and `count + 1`, which makes a total of 4 * count + 2."""
    values = 2 * count + 1, count, count + 1
    return "".join(f"{indent}{line}: {value}\n" for line, value in enumerate(values, gap + 1))


def function(name: str, count: int, gap: int = 0) -> str:
    return f"{name}:{4 * count + 2}:{2 * count + 1}\n" + records(count, gap)


def minimal(_: Setting) -> Program:
    return Program(HEADER + branch("work"), function("work", 7000), (7000, 7001))


def inlinee(_: Setting) -> Program:
    source = (HEADER + branch("inner", 1, "static inline __attribute__((always_inline)) ")
              + "int outer(int x) {\n  x = inner(x);\n  return inner(x) + 1;\n}\n" + branch("work"))
    calls = "".join(f" {line}: inner:20002\n" + records(5000, 1, "  ") for line in (1, 2))
    profile = "outer:40004:10001\n" + calls.replace("5000", "4000", 1).replace("5001", "6001", 1)
    return Program(source, profile + function("work", 7000), (4000, 6001, 5000, 5001, 7000, 7001))


def few_functions(_: Setting) -> Program:
    """The chosen ones lie on both sides of 128 and 256 functions, and of offsets of two and three bytes."""
    chosen = {index: gap for gap, index in enumerate((0, 1, 127, 128, 256, 1500, 1999), 1)}
    counts = [90000 - 10 * index for index in range(2000)]
    return Program(HEADER + "".join(branch(f"f{index:04}", gap) for index, gap in chosen.items()),
                   "".join(function(f"f{index:04}", count, chosen.get(index, 0)) for index, count in enumerate(counts)),
                   tuple(counts[index] for index in chosen),
                   tuple(count for index, count in enumerate(counts) if index not in chosen))


def targets(_: Setting) -> Program:
    return Program("int work(int (*call)(int)) {\n  return call(1) + 1;\n}\n",
                   "work:9000:9000\n 1: 9000 left:6001 right:2999\n", (9000,),
                   shows=tuple((f"a call target with the count {count}", rf'!"VP", .*i64 {count}\b')
                               for count in (6001, 2999)))


def summary(_: Setting) -> Program:
    """The records of work are over 99% of all counts, and the least of them is 7000."""
    return Program(HEADER + branch("work") + branch("rare", 1), function("work", 7000) + function("rare", 3, 1),
                   (7000, 7001, 3, 4), shows=(("7000 as the least hot count", r"!\{i32 990000, i64 7000, i32 3\}"),
                                              ("28016 as the sum of the counts", r'"TotalCount", i64 28016\}')))


def unique_names(setting: Setting) -> Program:
    flag = "-funique-internal-linkage-names"
    source = HEADER + branch("local", 0, "static __attribute__((noinline)) ") + "int work(int x) { return local(x); }\n"
    name, = set(re.findall(r"@(\w+\.__uniq\.\d+)\(", setting.plain_ir(source, flag)))
    return Program(source, function(name, 7000), (7000, 7001), flags=(flag,))


CALLER = HEADER + branch("inner") + "int outer(int x) {\n  return inner(x) + 1;\n}\n"
REMARKS = ("-Rpass=sample-profile",)
INLINED = (("inner inlined for the profile", r"'inner' inlined into 'outer' to match profiling context"),)


def contexts(_: Setting) -> Program:
    """Were the two contexts of inner added up, neither would show its own counts."""
    profile = "[outer]:14001:14001\n 1: 14001\n" + function("[outer:1 @ inner]", 7000) + function("[inner]", 500)
    return Program(CALLER, profile, (7000, 7001, 500, 501), flags=REMARKS, shows=INLINED)


def preinlined(setting: Setting) -> Program:
    """Only its attribute gets so cold a context inlined."""
    profile = (function("[busy]", 10 ** 9) + "[outer]:7:7\n 1: 7\n" + function("[outer:1 @ inner]", 3)
               + " !Attributes: 2\n" + function("[inner]", 500))
    return contexts(setting)._replace(profile=profile, applied=(3, 4, 500, 501))


def probes(setting: Setting, name: str = "work", error: int = 0) -> Program:
    flag, source = "-fpseudo-probe-for-profiling", HEADER + branch("work")
    listing = setting.plain_ir(source, flag)
    checksum, = re.findall(r'!\{i64 -?\d+, i64 (\d+), !"work"', listing)
    counts = {int(probe): 7000 + int(probe) for probe in re.findall(r"pseudoprobe\(i64 -?\d+, i64 (\d+)", listing)}
    profile = (f"{name}:{sum(counts.values())}:7001\n" + "".join(f" {probe}: {counts[probe]}\n" for probe in counts)
               + f" !CFGChecksum: {int(checksum) + error}\n")
    return Program(source, profile, tuple(counts.values()), flags=(flag,))


def stale_probes(setting: Setting) -> Program:
    stale = probes(setting, error=1)
    no_salvage = ("-mllvm", "-salvage-stale-profile=false") if setting.compiler.release >= 17 else ()
    return stale._replace(applied=(), unapplied=stale.applied, flags=stale.flags + no_salvage)


def probed_contexts(setting: Setting) -> Program:
    return probes(setting, "[elsewhere:2 @ work]")


def vtables(setting: Setting) -> Program:
    """They lie between two inlinees, where a reader cannot leave them unread."""
    plain = inlinee(setting)
    return plain._replace(profile=plain.profile.replace("\n  3:", "\n  2: vtables _ZTV1A:9 \n  3:", 1))


def symbols(setting: Setting) -> Program:
    """A listed function without counts never ran. Of one that is not listed, nothing is known."""
    (setting.folder / "symbols").write_text("work\nidle\n")
    plain = minimal(setting)
    return plain._replace(source=plain.source + branch("idle") + branch("unlisted"),
                          entries=(("idle", 0), ("unlisted", -1)))


def partial(setting: Setting) -> Program:
    return minimal(setting)._replace(shows=(("the profile marked as partial", r'"IsPartialProfile", i64 1'),))


def flow_sensitive(setting: Setting) -> Program:
    """Under the flag, the first loader ignores the bits of later passes."""
    plain = minimal(setting)
    return plain._replace(profile=plain.profile.replace(" 2:", " 2.256:"))


ALL: tuple[Callable[[Setting], Program], ...] = (
    minimal, inlinee, few_functions, targets, summary, unique_names, contexts, preinlined, probes, stale_probes,
    probed_contexts, vtables, symbols, partial, flow_sensitive)
PROGRAMS = {program.__name__: program for program in ALL}
