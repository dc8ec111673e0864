"""The library's files use one another in one direction only, and shared code does not single out formats."""
import graphlib
import re

import support

CODEC = support.ROOT / "codec"
# Each folder may use itself, the public header and these.
SHARED = ["core", "model", "formats/shared"]
MAY_USE = {
    "core": [],
    "model": ["core"],
    "formats/shared": ["core", "model"],
    "formats/text": SHARED,
    "formats/raw": SHARED,
    "formats/gcc": SHARED,
    "formats/ext": [*SHARED, "formats/raw", "formats/text"],  # for bodies, and for contexts as strings
    "formats": [*SHARED, "formats/text", "formats/raw", "formats/gcc", "formats/ext"],
}


def read_sources():
    paths = [path for top in ("core", "model", "formats") for path in (CODEC / top).rglob("*.[ch]")]
    return {str(path.relative_to(CODEC)): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S) for path in paths}


def uses(sources):
    """For each file, the files that it includes or whose functions it names. A header may use its own source."""
    home = {name: file for file, text in sources.items() if file.endswith(".c")
            for name in re.findall(r"^(?!static|HOT)\w[^;{}=(]*?(\w+)\([^;{}]*\{", text, re.M)}
    graph = {}
    for file, text in sources.items():
        code = re.sub(r'INTERNAL [^;]*;|"(?:\\.|[^"\n])*"', "", text)
        graph[file] = {home[word] for word in re.findall(r"(?<![.>\w])(?<!struct )\w+", code) if word in home}
        graph[file] |= set(re.findall(r'#include "(\w+/[\w/]+\.h)"', text))
        graph[file] -= {file, file[:-1] + "c"}
    return graph


def circle(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def folder(file):
    return file.rpartition("/")[0]


class Structure(support.Case):
    def test_no_files_form_a_circle(self):
        self.assertEqual(circle(uses(read_sources())), [])

    def test_a_circle_would_be_noticed(self):
        sources = read_sources()
        sources["formats/shared/decoder.c"] += "void again(struct decoder *d) { pass_run(d, d->format); }"
        self.assertIn("formats/shared/pass.c", circle(uses(sources)))

    def test_folders_use_only_those_below_them(self):
        upward = [(file, used) for file, all_used in uses(read_sources()).items() for used in all_used
                  if folder(used) not in [folder(file), *MAY_USE[folder(file)]]]
        self.assertEqual(upward, [])

    def test_no_code_compares_formats(self):
        name = r"SPROF42_(?:TEXT|COMPACT|(?:RAW|EXT|GCOV)\d+)\b"
        comparison = re.compile(rf"(?:[=!<>]=|(?<!<)<|(?<![>-])>) {name}|{name} (?:[=!<>]=|[<>] )")
        self.assertRegex("format >= SPROF42_GCOV704", comparison)
        self.assertEqual([file for file, text in read_sources().items() if comparison.search(text)], [])

    def test_only_the_findings_read_their_counts(self):
        self.assertEqual([file for file, text in read_sources().items() if "counts[RULE_" in text],
                         ["core/findings.h"])


support.main()
