"""Files and folders use one another in one direction only, and each part keeps to its job."""
import graphlib
import posixpath
import re

import support

SUBCOMMANDS = re.findall(r"int command_(\w+)\(", (support.ROOT / "tools/support/commands.h").read_text())

STRING = re.compile(r'"(?:\\.|[^"\n])*"')

SHARED = ["codec/core", "codec/model", "codec/formats/shared"]
FAMILIES = [f"codec/formats/{family}" for family in ("text", "raw", "gcc", "ext")]
READING = ["program/base", "program/include", "program/read"]
SUPPORT = ["program/base", "program/include", "tools/support"]
# A part is a folder with all below it. Each may use itself, codec/include and these.
MAY_USE = {
    "codec/reference": [],
    "codec/core": [],
    "codec/model": ["codec/core"],
    "codec/formats/shared": ["codec/core", "codec/model"],
    "codec/formats/text": SHARED,
    "codec/formats/raw": SHARED,
    "codec/formats/gcc": SHARED,
    "codec/formats/ext": [*SHARED, "codec/formats/raw", "codec/formats/text"],  # for bodies and context strings
    "codec/formats": [*SHARED, *FAMILIES],
    "program/base": [],
    "program/include": [],
    "program/read": READING,
    "program/fit": READING,
    "program/counts": [*READING, "program/fit"],
    "tools/support": SUPPORT,
    "tools/runner": SUPPORT,
    **{f"tools/{name}": SUPPORT for name in SUBCOMMANDS},
    **{f"tools/{name}": [*SUPPORT, "tools/runner"] for name in ("conform", "compat", "generate")},
    "tools": [*SUPPORT, *(f"tools/{name}" for name in SUBCOMMANDS)],
    "fuzz/mutator": [],
    "fuzz/oracle": ["fuzz/mutator"],
}


def read_sources(*tops):
    paths = [path for top in tops for path in (support.ROOT / top).rglob("*.[ch]") if "tests" not in
             path.relative_to(support.ROOT).parts]
    return {str(path.relative_to(support.ROOT)): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
            for path in paths}


def linked_groups():
    """Within a group no two files define the same function."""
    return [read_sources("codec/core", "codec/model", "codec/formats"), read_sources("codec/reference"),
            read_sources("program", "tools"), read_sources("fuzz/mutator", "fuzz/oracle")]


def uses(sources):
    """For each file, the files that it includes or whose functions it names. Declaring a function is no use."""
    home = {name: file for file, text in sources.items() if file.endswith(".c")
            for name in re.findall(r"^(?!.*\bstatic\b|HOT)\w[^;{}=(]*?(\w+)\([^;{}]*\{", text, re.M)}
    graph = {}
    for file, text in sources.items():
        own = set(re.findall(r"\bstatic [^;{}=(]*?(\w+)\(", text, re.M))
        code = text if file.endswith(".c") else "".join(re.findall(r"^(?:static|HOT) .*?^}", text, re.M | re.S))
        code = STRING.sub("", code)
        words = set(re.findall(r"(?<![.>\w])(?<!struct )(?<!enum )\w+", code)) - own
        roots = ["", "codec/", "tools/", "fuzz/", posixpath.dirname(file) + "/"]
        included = {root + name for name in re.findall(r'#include "(.*)"', text) for root in roots}
        graph[file] = {home[word] for word in words & home.keys()} | included & sources.keys()
        graph[file] -= {file, file[:-1] + "c"}
    return graph


def circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def part(file):
    return max((name for name in MAY_USE if file.startswith(name + "/")), key=len, default=file)


class Structure(support.Case):
    def test_no_files_form_a_circle(self):
        for sources in linked_groups():
            self.assertEqual(circle(uses(sources)), [])

    def test_a_circle_would_be_noticed(self):
        sources = linked_groups()[0]
        sources["codec/formats/shared/decoder.c"] += "void again(struct decoder *d) { pass_run(d, d->format); }"
        self.assertIn("codec/formats/shared/pass.c", circle(uses(sources)))

    def test_no_folders_form_a_circle(self):
        folders = {}
        for sources in linked_groups():
            for file, used in uses(sources).items():
                folder = posixpath.dirname(file)
                folders.setdefault(folder, set()).update({posixpath.dirname(other) for other in used} - {folder})
        self.assertEqual(circle(folders), [])

    def test_parts_use_only_those_below_them(self):
        def is_declared(file, used):
            """The command calls what the header of program/ declares, wherever that is defined."""
            return part(file).startswith("tools") and part(used).startswith("program/") and used.endswith(".c")

        upward = [(file, used) for sources in linked_groups() for file, all_used in uses(sources).items()
                  for used in all_used
                  if part(used) not in [part(file), *MAY_USE.get(part(file), [])] and not is_declared(file, used)]
        self.assertEqual(upward, [])

    def test_tools_has_a_folder_for_each_subcommand_and_no_loose_file(self):
        found = {path.name for path in (support.ROOT / "tools").iterdir()}
        self.assertEqual(found, {*SUBCOMMANDS, "main.c", "CMakeLists.txt", "support", "runner", "tests"})

    def test_reading_programs_never_prints_exits_or_touches_the_environment(self):
        forbidden = re.compile(r"\b(?:exit|(?:get|set|unset|put)env|printf|puts|putchar|perror)\(|\bstd(?:out|err)\b")
        self.assertRegex("exit(1)", forbidden)
        sources = read_sources("program")
        self.assertEqual([file for file, text in sources.items()
                          if forbidden.search(STRING.sub("", text))], [])

    def test_no_code_compares_formats(self):
        name = r"SPROF42_(?:TEXT|COMPACT|(?:RAW|EXT|GCOV)\d+)\b"
        comparison = re.compile(rf"(?:[=!<>]=|(?<!<)<|(?<![>-])>) {name}|{name} (?:[=!<>]=|[<>] )")
        self.assertRegex("format >= SPROF42_GCOV704", comparison)
        self.assertEqual([file for file, text in linked_groups()[0].items() if comparison.search(text)], [])

    def test_only_the_findings_read_their_counts(self):
        self.assertEqual([file for file, text in linked_groups()[0].items() if "counts[RULE_" in text],
                         ["codec/core/findings.h"])


support.main()
