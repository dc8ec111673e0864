"""The user's harnesses: sources, a program that is already built, or a command to compare with."""
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from . import project
from .builds import AFL_BUILD, COVERAGE_FLAGS, revision_of
from .differential import Comparison
from .harness import AflHarness, Code, Harness
from .project import FUZZ, Kit, Trouble, contents, digest, output_of, store, tool

RECIPES = "harnesses.json"
SOURCES = [".c", ".cc", ".cpp", ".cxx", ".c++", ".C"]
LIBRARIES = [".o", ".a", ".so"]
RESERVED = ["engines", "failing"]  # folders of the corpus
TIMEOUT, SEARCH_TIMEOUT = 5, 1  # seconds
# Without optimisation no fault is optimised away, and each keeps a line of its own.
COMPILE = ["-g", "-O0", "-fno-omit-frame-pointer"]
LINK = ["-fsanitize=fuzzer", "-fsanitize-link-c++-runtime", "-Qunused-arguments"]


@dataclass
class Recipe:
    """What the user named. It is kept in the work folder, so that a report or a replay need not name it again."""
    kind: str  # "source", or the engine that runs it
    files: list[str]  # for "compare", the words of the command
    folder: str  # from which it was named
    words: list[str] = field(default_factory=list)  # those after `--`
    formats: list[str] = field(default_factory=list)
    consumer: str | None = None
    ignored: str = "hashed,symbols,fs,partial"
    timeout: int = TIMEOUT

    @property
    def name(self) -> str:
        name = re.sub(r"[^\w.+-]|^[.-]", "_", Path(self.files[0]).name)
        return f"{name}_" if name in RESERVED else name

    @property
    def engines(self) -> list[str]:
        """The first is the default."""
        return ["libfuzzer", "afl"] if self.kind == "source" else [self.kind]

    @functools.cached_property
    def code(self) -> Code:
        """Of the named files, the words after them, and every header."""
        paths = [shutil.which(self.files[0]) or self.files[0], *self.files[1:]]
        if self.kind == "source":
            listed = output_of(tool("clang"), "-MM", "-Qunused-arguments", *self.files, *self.words, cwd=self.folder)
            paths += [word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", listed)]
        files = [Path(self.folder, word) for word in paths + self.words]
        parts = self.files[1:] + self.words + [digest(path.read_bytes()) for path in files if os.path.isfile(path)]
        state, revision = digest(" ".join(parts).encode())[:12], revision_of(files[0].parent)
        return Code(state, state if revision == "unknown" else revision)

    def seeds(self) -> list[bytes]:
        families = [name for name in project.READERS if any(map(re.compile(name).match, self.formats))]
        return [b"", *project.seeds("detect", lambda vector: vector["format"] in self.formats),
                *(data for name in families for part in ["corpus", "regressions"]
                  for data in contents(FUZZ / part / name).values())]

    def dictionary(self, folder: Path) -> Path:
        names = sorted({"text" if name == "text" else "binary" for name in self.formats})
        return store(folder, b"".join((FUZZ / "dictionaries" / f"{name}.dict").read_bytes() for name in names))


def kind_of(paths: list[Path]) -> str:
    for path in paths:
        if not path.is_file():
            raise Trouble(f"{path} is not a file")
    if all(path.suffix in SOURCES + LIBRARIES for path in paths):
        return "source"
    image = paths[0].read_bytes()
    if len(paths) > 1 or not image.startswith(b"\x7fELF") or not os.access(paths[0], os.X_OK):
        raise Trouble(f"{' '.join(map(str, paths))}: expected C or C++ sources ({', '.join(SOURCES)}), or one program")
    if b"__AFL_SHM_ID" not in image and b"libFuzzer" not in image:
        raise Trouble(f"{paths[0]} was built for neither libFuzzer nor AFL++; a plain command goes after --reader")
    if not subprocess.run(["nm", "--defined-only", paths[0]], capture_output=True).stdout:
        raise Trouble(f"{paths[0]} is stripped, so its faults could not be told apart; build it with -g")
    return "afl" if b"__AFL_SHM_ID" in image else "libfuzzer"


class Recipes:
    """Those of one work folder. It has the methods of builds.Builder that a campaign needs."""

    def __init__(self, work: Path, kit: Kit) -> None:
        self.path, self.kit = work / RECIPES, kit
        try:
            stored = json.loads(self.path.read_text()) if self.path.exists() else {}
            self.by_name = {name: Recipe(**fields) for name, fields in stored.items()}
        except (ValueError, TypeError, AttributeError) as error:
            raise Trouble(f"{self.path}: not a list of harnesses: {error}") from error

    @functools.cached_property
    def scratch(self) -> "tempfile.TemporaryDirectory[str]":
        """Each campaign builds anew, and so never replaces a program that another is running."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="build-", dir=self.path.parent)

    def save(self) -> None:
        fields = {name: asdict(recipe) for name, recipe in self.by_name.items()}
        store(Path(self.scratch.name), json.dumps(fields, indent=1).encode()).replace(self.path)

    def code(self, name: str) -> Code:
        return self.by_name[name].code

    def compile(self, recipe: Recipe, compiler: str, flags: list[str], wrapped: dict[str, list[str]]) -> Path:
        """`wrapped` has files of runtime/, each with the functions that it stands in for."""
        program = Path(tempfile.mkdtemp(dir=self.scratch.name), recipe.name)
        parts = []
        for source, functions in wrapped.items():
            parts += [f"{program.with_name(source)}.o", *(f"-Wl,--wrap={function}" for function in functions)]
            output_of(tool("clang"), "-c", "-O1", "-fPIC", FUZZ / "runtime" / source, "-o", parts[-1 - len(functions)])
        output_of(tool(compiler), *COMPILE, *LINK, *flags, *parts, *recipe.files, *recipe.words, "-lstdc++", "-lm",
                  *["-lz"] * ("msan_zlib.c" in wrapped), "-o", program, cwd=recipe.folder, env=os.environ | AFL_BUILD,
                  advice=f" on {recipe.name} (flags and libraries go after `--`, as in `-- -lz`)")
        return program

    def harness(self, recipe: Recipe, engines: list[str], sanitizer: str) -> Harness:
        dictionary = recipe.dictionary(Path(self.scratch.name))
        if recipe.kind == "compare":
            return Comparison(recipe.name, sanitizer, recipe.code, {"compare": self.kit.command()}, dictionary, list,
                              timeout=recipe.timeout, reader=recipe.files, folder=Path(recipe.folder),
                              formats=recipe.formats, consumer=recipe.consumer, ignored=recipe.ignored)
        programs = {recipe.kind: Path(recipe.files[0])}
        if recipe.kind == "source":
            wrapped = {"first_call.c": ["LLVMFuzzerTestOneInput"]}
            if sanitizer == "memory":
                wrapped["msan_zlib.c"] = ["inflate", "deflate", "uncompress", "uncompress2"]
            flags = {"libfuzzer": ["-fsanitize-recover=all"], "afl": ["-fno-sanitize-recover=all"]}
            programs = {engine: self.compile(recipe, "afl-clang-fast" if engine == "afl" else "clang",
                                             [f"-fsanitize={sanitizer}", *flags[engine]], wrapped)
                        for engine in recipe.engines if engine in ["libfuzzer", *engines]}
        harness = (AflHarness if recipe.kind == "afl" else Harness)(
            recipe.name, sanitizer, recipe.code, programs, dictionary, recipe.seeds, timeout=recipe.timeout,
            search_timeout=SEARCH_TIMEOUT if recipe.timeout <= TIMEOUT else recipe.timeout)
        if recipe.kind == "afl" and not re.search(rb"(?i)is built for afl\+\+", harness.program.read_bytes()):
            harness.afl_arguments = recipe.words  # it has a main() of its own, in place of AFL++'s driver
        return harness

    def harnesses(self, names: list[str], engines: list[str], sanitizer: str) -> list[Harness]:
        built = [self.harness(self.by_name[name], engines, sanitizer) for name in names]
        self.save()
        return built

    def for_coverage(self, names: list[str]) -> dict[str, list[str]]:
        return {name: [str(self.compile(self.by_name[name], "clang", COVERAGE_FLAGS.split(), {}))]
                for name in names if self.by_name[name].kind == "source"}
