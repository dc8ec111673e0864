"""The command line of a campaign, and the harnesses that it names."""
import argparse
import os
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from . import project
from .builds import LLVM_CONFIG
from .foreign import TIMEOUT, Recipe, Recipes, kind_of
from .harness import LONGEST_INPUT, SANITIZERS
from .project import FUZZ, OPTIONAL_TARGETS, TARGETS, Trouble, files_in, positive

ENGINES = ["libfuzzer", "afl"]
COMPARED_FORMATS = ["text", "raw103", "ext103"]
USER_WORK = Path("sprof42-work")


def all_formats() -> list[str]:
    return sorted({vector["format"] for vector in project.vectors()} - {"unknown"})


def command_words(text: str) -> list[str]:
    words = shlex.split(text)
    if not any("{in}" in word for word in words):
        raise argparse.ArgumentTypeError("the command has no {in}")
    if not shutil.which(words[0]):
        raise argparse.ArgumentTypeError(f"{words[0]} is not a program")
    return words


def folder(text: str) -> Path:
    return Path(text).resolve()


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = project.parser_with_work(description, None)
    parser.usage = "%(prog)s [HARNESS...] [OPTION...] [-- WORD...]"
    add = parser.add_argument
    add("harness", type=Path, nargs="*", metavar="HARNESS", help="C or C++ sources, or a libFuzzer or AFL++ program")
    add("--formats", type=project.some_of(all_formats()), metavar="LIST",
        help=f"that the reader claims: {', '.join(all_formats())} (all; with --reader, {','.join(COMPARED_FORMATS)})")
    add("--time", type=positive, default=60, metavar="SECONDS", help="for each harness with each engine (60)")
    add("--engines", type=project.some_of(ENGINES), metavar="LIST",
        help="libfuzzer, afl (the first for your sources, both for sprof42's targets)")
    add("--targets", dest="named", type=lambda text: text.split(","), metavar="LIST",
        help="of the harnesses in the work folder, or of sprof42's targets (all but llvm)")
    add("--sanitizer", choices=SANITIZERS, default=SANITIZERS[0], metavar="NAME",
        help="address, undefined or memory (the first two together)")
    add("--max-len", type=positive, metavar="BYTES",
        help=f"of an input ({project.MAX_LENGTH}; lean targets {project.LEAN_MAX_LENGTH})")
    add("--timeout", type=positive, metavar="SECONDS", help=f"after which your reader hangs ({TIMEOUT})")
    add("--shrink-time", type=positive, default=10, metavar="SECONDS", help="for each finding, at most (10)")
    add("--seeds", type=Path, nargs="+", default=[], metavar="PATH", help="your own profiles, or folders of them")
    add("--seed", type=positive, metavar="N", help="for the engines' random choices")
    add("--libfuzzer-flags", type=shlex.split, default=[], metavar="FLAGS",
        help="as in --libfuzzer-flags=-use_value_profile=1")
    add("--afl-flags", type=shlex.split, default=[], metavar="FLAGS", help="as in --afl-flags='-p rare'")
    add("--corpus", type=folder, metavar="DIR", help="may be shared by several machines (WORK/corpus)")
    add("--regressions", "--output", type=folder, metavar="DIR",
        help="where the input of each new finding goes (WORK/regressions; for sprof42's targets, fuzz/regressions)")
    add("--llvm-config", default=LLVM_CONFIG, metavar="PROGRAM", help="of the LLVM for the target llvm (%(default)s)")
    add("--sprof42", type=lambda text: folder(shutil.which(text) or text), metavar="PROGRAM",
        help="the command that lists and judges inputs, in place of the one that belongs to this script")

    add = parser.add_argument_group("comparing a command with sprof42, in place of a harness").add_argument
    add("--reader", type=command_words, metavar="'CMD {in} [{out}]'", help="it runs without a shell")
    add("--for", dest="consumer", metavar="RELEASE", help="what that release cannot read goes under its PORT rule")
    add("--ignore", dest="ignored", metavar="FEATURES", help=f"what {{out}} need not keep ({Recipe.ignored})")

    add = parser.add_argument_group("in place of fuzzing").add_mutually_exclusive_group().add_argument
    add("--report", action="store_true", help="list the open findings and the runs")
    add("--coverage", type=folder, metavar="DIR", help="write the report as a page")
    add("--replay", nargs=2, metavar=("TARGET", "FILE"), help="run one input")
    add("--replay-all", action="store_true", help="run the seeds, the corpus and the regression inputs once")
    add("--prune", action="store_true", help="drop the inputs that add no coverage")
    return parser


def parse(description: str | None) -> argparse.Namespace:
    parser, words = parser_for(description), sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:end])
    options.words = words[end + 1:] if "--" in words else None
    options.names_one = bool(options.harness or options.reader)
    if (options.max_len or 0) > LONGEST_INPUT:
        parser.error(f"--max-len is at most {LONGEST_INPUT}")
    if options.harness and options.reader:
        parser.error("name a harness or --reader, not both")
    if not options.names_one and (options.formats or options.words or options.timeout):
        parser.error("--formats, --timeout and the words after -- go with a harness or --reader")
    if not options.reader and (options.consumer or options.ignored):
        parser.error("--for and --ignore go with --reader")
    options.work = options.work or (USER_WORK.resolve() if options.names_one or project.INSTALLED else project.WORK)
    options.corpus = options.corpus or options.work / "corpus"
    return options


def choose_recipes(options: argparse.Namespace, recipes: Recipes) -> None:
    """Adds the harness that was named. What is not said again stays as it was for that harness."""
    if options.names_one:
        recipe = (Recipe("compare", options.reader, os.getcwd(), formats=COMPARED_FORMATS) if options.reader else
                  Recipe(kind_of(options.harness), [os.path.abspath(path) for path in options.harness], os.getcwd(),
                         formats=all_formats()))
        if (before := recipes.by_name.get(recipe.name)) and before.files == recipe.files:
            recipe = before if options.words is None else replace(before, folder=recipe.folder)
        given = {name: value for name in ["words", "formats", "consumer", "ignored", "timeout"]
                 if (value := getattr(options, name)) is not None}
        recipes.by_name[recipe.name], options.named = replace(recipe, **given), [recipe.name]
    options.known = list(recipes.by_name)
    options.targets = checked(options.named or options.known, options.known)
    options.regressions = options.regressions or options.work / "regressions"
    options.pairs = []
    for recipe in map(recipes.by_name.__getitem__, options.targets):
        rebuilt = options.sanitizer != SANITIZERS[0] or options.engines not in [None, [recipe.kind]]
        if rebuilt and recipe.kind != "source":
            raise Trouble(f"{recipe.name} is built already, so --sanitizer and --engines cannot change it")
        if recipe.kind in ["libfuzzer", "compare"] and recipe.words:
            raise Trouble(f"{recipe.name} takes no words after --; they are for sources and AFL++ programs")
        options.pairs += [(recipe.name, engine) for engine in options.engines or recipe.engines[:1]]


def choose_targets(options: argparse.Namespace) -> list[str]:
    """Of sprof42's own. Returns what must be said about those that MemorySanitizer cannot judge."""
    if project.INSTALLED:
        raise Trouble(f"no harness is named, and {options.work} has none from an earlier run; see --help")
    options.known = TARGETS + OPTIONAL_TARGETS
    names, remarks = checked(options.named or TARGETS, options.known), []
    unfit = [name for name in names if name in project.WITH_LIBELF + ["llvm"] and options.sanitizer == "memory"]
    if unfit and options.named:
        raise Trouble(f"{unfit[0]} cannot run under MemorySanitizer: it links a library that is not instrumented")
    if unfit:
        remarks.append(f"NOT RUN under MemorySanitizer, since libelf is not instrumented: {', '.join(unfit)}")
    if "parsers" in names and options.sanitizer == "memory":
        remarks.append("NOT RUN under MemorySanitizer, since json-c is not instrumented: the JSON readers in parsers")
    options.targets = [name for name in names if name not in unfit]
    options.pairs = [(name, engine) for engine in options.engines or ENGINES for name in options.targets]
    options.regressions = options.regressions or FUZZ / "regressions"
    return remarks


def checked(names: list[str], known: list[str]) -> list[str]:
    for name in names:
        if name not in known:
            raise Trouble(f"{name!r} is not one of {', '.join(known)}")
    return list(dict.fromkeys(names))


def own_seeds(options: argparse.Namespace) -> list[bytes]:
    paths = [file for path in options.seeds for file in (files_in(path) if path.is_dir() else [path])]
    if options.seeds and not paths:
        raise Trouble(f"there is no file in {options.seeds[0]}")
    longest = options.max_len or project.MAX_LENGTH
    for path in paths:
        if path.stat().st_size > longest:
            raise Trouble(f"{path} has {path.stat().st_size} bytes and would be cut to {longest}; raise --max-len")
    return [path.read_bytes() for path in paths]
