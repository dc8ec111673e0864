"""The enum values, struct layouts and signatures of each release are still those of the header.

From a release's declarations this writes a C file of static assertions, so the compiler judges them for the platform
at hand. A new release adds its own interface-MAJOR.MINOR.h, which declarations.py prints.
"""
import os
import re
from pathlib import Path

import support
from declarations import declarations, version_of

RELEASES = sorted(Path(__file__).parent.glob("interface-*.h"))
HEADER = support.ROOT / "codec/include/sprof42.h"
# The library allocates these and hands out one at a time, or, for the options, is told their size.
MAY_GROW = {"options", "format_facts", "rule", "finding", "consumer", "field", "difference"}


def member_names(body):
    for declaration in body.split(";")[:-1]:
        callback = re.search(r"\(\*(\w+)\)", declaration)
        yield from [callback[1]] if callback else re.findall(r"(\w+)(?:\[\d+\])?\s*(?:,|$)", declaration)


def assertions(released):
    text = re.sub(r"/\*.*?\*/", "", released.read_text(), flags=re.S)
    yield '#include "sprof42.h"'
    for body in re.findall(r"enum \w+ \{(.*?)\};", text, re.S):
        yield "enum {" + body.replace("SPROF42_", "RELEASED_") + "};"
        for name in re.findall(r"SPROF42_(\w+)", body):
            yield f'_Static_assert((int)SPROF42_{name} == (int)RELEASED_{name}, "SPROF42_{name}");'
    for name, body in re.findall(r"struct sprof42_(\w+) \{(.*?)\};", text, re.S):
        now, then = f"struct sprof42_{name}", f"struct released_{name}"
        yield f"{then} {{{body}}};"
        yield f'_Static_assert(sizeof({now}) {">=" if name in MAY_GROW else "=="} sizeof({then}), "size of {now}");'
        for member in member_names(body):
            types = ", ".join(f"__typeof__((({struct} *)0)->{member})" for struct in (now, then))
            yield (f"_Static_assert(offsetof({now}, {member}) == offsetof({then}, {member}) && "
                   f'__builtin_types_compatible_p({types}), "{now}: {member}");')
    # What is left are the prototypes. Each must name a function of the header, and not conflict with it.
    prototypes = re.sub(r"(enum|struct) \w+ \{.*?\};", "", text, flags=re.S)
    for name in re.findall(r"\b(sprof42_\w+)\(", prototypes):
        yield f'_Static_assert(sizeof &{name}, "{name}");'
    yield prototypes
    yield '_Static_assert(SPROF42_NONE == UINT32_MAX, "SPROF42_NONE");'


class Interface(support.Case):
    def complaints(self, header, released):
        (self.tmp / "sprof42.h").write_text(header)
        (self.tmp / "guard.c").write_text("\n".join(assertions(released)))
        done = support.run(os.environ.get("CC", "cc"), "-std=c11", "-fsyntax-only", self.tmp / "guard.c")
        return done.stderr.decode() if done.returncode else ""

    def test_every_release_is_kept(self):
        self.assertTrue(RELEASES)
        for released in RELEASES:
            self.assertEqual(self.complaints(HEADER.read_text(), released), "", released.name)

    def test_this_release_has_its_guard(self):
        header = HEADER.read_text()
        guard = Path(__file__).with_name("interface-%s.h" % version_of(header).rpartition(".")[0])
        self.assertIn(guard, RELEASES, "run tests/promises/declarations.py")
        self.assertEqual(re.findall(r"\w+|\S", declarations(guard.read_text())),
                         re.findall(r"\w+|\S", declarations(header)), "a new declaration needs a new version")

    def test_each_kind_of_break_is_noticed(self):
        for old, new, mention in [
            ("    SPROF42_RAW101,", "    SPROF42_RAW100, SPROF42_RAW101,", "SPROF42_RAW101"),
            ("SPROF42_ENCODE_MD5 = 1 << 1", "SPROF42_ENCODE_MD5 = 1 << 9", "SPROF42_ENCODE_MD5"),
            ("uint64_t traits;", "uint64_t traits, more;", "size of struct sprof42_info"),
            ("uint64_t total, checksum;", "uint64_t checksum, total;", "sprof42_instance: total"),
            ("uint32_t max_name;", "int32_t max_name;", "sprof42_options: max_name"),
            ("uint64_t done, uint64_t total", "uint32_t done, uint64_t total", "sprof42_options: on_progress"),
            ("sprof42_rule_at(size_t index)", "sprof42_rule_at(int index)", "sprof42_rule_at"),
            ("sprof42_version(void)", "sprof42_release(void)", "sprof42_version"),
            ("SPROF42_EXT104,\n    SPROF42_GCOV3,", "SPROF42_GCOV3, SPROF42_EXT104,", "SPROF42_GCOV3"),
            ("SPROF42_FILES = 1 << 11", "SPROF42_FILES = 1 << 13", "SPROF42_FILES"),
            ("uint64_t timestamp);", "uint32_t timestamp);", "sprof42_builder_timestamp"),
        ]:
            with self.subTest(new):
                self.assertIn(old, HEADER.read_text())
                broken = HEADER.read_text().replace(old, new)
                self.assertIn(mention, self.complaints(broken, Path(__file__).with_name("interface-1.1.h")))


support.main()
