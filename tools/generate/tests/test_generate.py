"""`generate` gives clean profiles that reach every feature."""
import hashlib
import json

import cli
import support

PLAIN = set()
TEXT = {"contexts", "probes", "attributes", "vtables", "preinlined"}
EXTENSIBLE = TEXT | {"symbols", "hashed", "fs", "partial"}
SOURCES = {"files", "timestamps"}


class Generate(support.Case):
    def generate(self, *options):
        return self.ok(support.SPROF42, "generate", *options)

    def info(self, data):
        return json.loads(self.ok(support.SPROF42, "info", "--json", "-", stdin=data))

    def test_profiles_are_canonical_and_reach_every_feature(self):
        for name, features in dict(text=TEXT, raw102=PLAIN, raw103=PLAIN, ext103=EXTENSIBLE, ext104=EXTENSIBLE,
                                   gcov1=PLAIN, gcov2=PLAIN, gcov3=SOURCES).items():
            files = [self.tmp / f"{name}-{seed}" for seed in range(24 if features else 6)]
            seen = set()
            for seed, file in enumerate(files):
                self.generate("--seed", seed, "--to", name, "-o", file)
                seen.update(self.info(file.read_bytes())["features"])
            self.ok(support.SPROF42, "check", "--strict", "--error", "suspicious", "--format", name,
                    "--ignore", "CALLS-ABOVE-RECORD,CALLS-ABOVE-ENTRIES", *files)  # each count is drawn by itself
            self.assertEqual(seen & (EXTENSIBLE | SOURCES), features, name)
            self.assertEqual(len({file.read_bytes() for file in files}), len(files))

    def test_functions_and_features_are_obeyed(self):
        for seed in range(8):
            data = self.generate("--seed", seed, "--to", "ext103", "--functions", 300, "--features", "contexts")
            info = self.info(data)
            self.assertEqual(int(info["functions"]), 300)
            self.assertLessEqual(set(info["features"]) & EXTENSIBLE, {"contexts"})

    def test_seeds_keep_their_profiles(self):
        """Users' baselines and records name profiles by seed, so this digest must never change."""
        text = b"".join(self.generate("--seed", seed, "--to", "text") for seed in range(40))
        self.assertEqual(hashlib.sha256(text).hexdigest()[:16], "2242bc99f6c6154a")

    def test_only_text_goes_to_a_terminal(self):
        self.assertEqual([cli.on_terminal("generate", "--seed", 1, "--to", to)[0] for to in ("text", "raw103")], [0, 2])

    def test_bad_options(self):
        for options in (["--to", "text"], ["--seed", 1], ["--seed", -1, "--to", "text"],
                        ["--seed", 1, "--to", "compact"], ["--seed", 1, "--to", "text", "--functions", 0]):
            done = support.sprof42("generate", *options)
            self.assertEqual((done.returncode, done.stdout), (2, b""), options)


support.main()
