"""What a release has promised stays: exported symbols, the soname, and rule ids with their classes."""
import json
import re
from pathlib import Path

import support

HERE = Path(__file__).parent
CODEC = support.BUILD / "codec"


class Promises(support.Case):
    def assert_kept(self, name, present):
        promised = set((HERE / name).read_text().splitlines())
        self.assertEqual(sorted(promised - present), [], "these were released, and must not disappear")
        self.assertEqual(sorted(present - promised), [], f"these are new: add them to {name}")

    def defined(self, *words):
        names = self.ok("nm", "--defined-only", "--extern-only", "--just-symbols", *words).decode().split()
        return {name for name in names if not name.startswith("__")}  # those are a sanitizer's

    def test_the_shared_library_exports_the_listed_symbols(self):
        self.assert_kept("symbols.txt", self.defined("--dynamic", CODEC / "libsprof42.so"))

    def test_the_static_library_defines_no_others(self):
        if "SPROF42_UNITY:BOOL=OFF" in (support.BUILD / "CMakeCache.txt").read_text():
            self.skipTest("only the library that is built as one translation unit hides its other names")
        shared_with_the_command = "sprof42_lookup_"
        self.assert_kept("symbols.txt", {name for name in self.defined(CODEC / "libsprof42.a")
                                         if not name.startswith(shared_with_the_command)})

    def test_the_header_declares_them(self):
        header = re.sub(r"/\*.*?\*/", "", (support.ROOT / "codec/include/sprof42.h").read_text(), flags=re.S)
        self.assert_kept("symbols.txt", set(re.findall(r"\b(sprof42_\w+)\(", header)))

    def test_the_soname(self):
        self.assertIn(b"[libsprof42.so.1]", self.ok("readelf", "--dynamic", CODEC / "libsprof42.so"))

    def test_rule_ids(self):
        rules = json.loads(self.ok(support.SPROF42, "rules", "--json"))["rules"]
        self.assert_kept("rules.txt", {f"{rule['id']} {rule['class']}" for rule in rules})


support.main()
