"""`probe`. The values are those that LLVM's own library and passes give."""
import cli
import support


class Probe(cli.Case):
    def encoded(self, words):
        return int(self.exits(0, "probe", "encode", *words.split())[0])

    def test_probes(self):
        for value, words, index, kind, base in ((186646559, "--index 3 --type direct", 3, 2, 3),
                                                (119537711, "--index 5 --type indirect", 5, 1, 5),
                                                (455082015, "--index 3 --type direct --base 0", 3, 2, 0),
                                                (388169767, "--index 4 --type indirect --base 3", 4, 1, 3)):
            self.assertEqual(self.encoded(words), value)
            self.assertEqual(self.json("probe", "decode", value),
                             {"kind": "probe", "index": index, "type": kind, "attributes": 0, "factor": 100,
                              "base": base, "base_stored": "--base" in words})
        self.assertEqual(self.encoded("--index 1 --type block --factor 50 --attributes 2"),
                         2 << 29 | 50 << 19 | 1 << 3 | 7)
        self.assertEqual(self.exits(0, "probe", "decode", "0x0b200027")[0],
                         "probe: index 4, type 2 (direct call), attributes 0, factor 100, base 4 (derived)\n")

    def test_the_release_chooses_the_layout(self):
        old = self.json("probe", "decode", 388169767, "--for", "llvm-17")
        self.assertEqual((old["index"], old["type"], old["base"]), (3 << 13 | 4, 5, 0))
        self.assertEqual(self.json("probe", "decode", 186646559, "--for", "llvm-12")["index"], 3)
        self.exits(3, "probe", "decode", 2, "--for", "llvm-99")

    def test_ordinary(self):
        for value, base, duplication, copy in ((0, 0, 0, 0), (2, 1, 0, 0), (98818, 1, 2, 3), (3761242304, 32, 32, 7)):
            self.assertEqual(self.encoded(f"--base {base} --duplication {duplication} --copy {copy}"), value)
            self.assertEqual(self.json("probe", "decode", value),
                             {"kind": "ordinary", "base": base, "duplication": duplication, "copy": copy})

    def test_gcc(self):
        """Release 16 has bits 0 to 7, 8 to 14 and 15 to 25. Before it, the number is the base."""
        for release, value, base, duplication, copy in ((16, 33792, 0, 4, 1), (16, 2**26 - 1, 255, 127, 2047),
                                                        (15, 33792, 33792, 0, 0)):
            options = f"--base {base} --duplication {duplication} --copy {copy} --for gcc-{release}"
            self.assertEqual(self.encoded(options), value)
            self.assertEqual(self.json("probe", "decode", value, "--for", f"gcc-{release}"),
                             {"kind": "ordinary", "base": base, "duplication": duplication, "copy": copy})

    def test_flow_sensitive(self):
        value = 4 << 26 | 3 << 20 | 2 << 14 | 1 << 8 | 15
        decoded = self.json("probe", "decode", value, "--fs")
        self.assertEqual((decoded["base"], decoded["passes"]), (15, [1, 2, 3, 4]))

    def test_each_kind_in_words(self):
        for words, text in (
            (f"{4 << 26 | 3 << 20 | 2 << 14 | 1 << 8 | 15} --fs --for llvm-13",
             "flow-sensitive: base 15, passes 1, 2, 3, 4"),
            ("98818", "ordinary: base 1, duplication 2, copy 3"),
            ("2", "ordinary: base 1, duplication 0 (stands for 1), copy 0"),
            ("362151999", "probe: index 7, type 1 (indirect call), attributes 0, factor 50, base 6 (stored)"),
            ("2148007935", "probe: index 65535, type 0 (block), attributes 4, factor 0, base 65535 (derived)"),
            (f"{3 << 26 | 15}", "probe: index 1, type 3 (undefined), attributes 0, factor 0, base 1 (derived)"),
        ):
            self.assertEqual(self.exits(0, "probe", "decode", *words.split())[0], text + "\n")

    def test_nothing_is_cut_or_ignored(self):
        for words, cause in (
            ("encode --index 65536 --type block", "index"), ("encode --index 1 --type block --factor 101", "factor"),
            ("encode --index 4294967297 --type block", "--index"), ("encode --index 1 --type direct --base 8", "base"),
            ("encode --index 1 --type direct --base 1 --for llvm-18", "base"), ("encode --base 4096", "cannot encode"),
            ("encode --index 1", "--type"), ("encode --index 1 --type block --copy 1", "--copy"),
            ("encode --base 1 --fs", "--fs"), ("decode 4294967296", "4294967295"), ("decode 2 --base 1", "--base"),
            ("decode 2 --fs --for gcc-16", "llvm-N"), ("decode 2 --fs --for llvm-12", "llvm-13"),
            ("encode --index 1 --type block --for gcc-16", "llvm-N"), ("encode --copy 1 --for gcc-15", "GCC 16"),
            ("encode --base 256 --for gcc-16", "255"), ("encode --duplication 128 --for gcc-16", "127"),
            ("encode --copy 2048 --for gcc-16", "2047"), ("", "decode or encode"),
            *((f"encode {option}", "needs --index and --type") for option in ("--type block", "--factor 1",
                                                                              "--attributes 1")),
            *((f"decode 2 --{name} 1", f"--{name} does not apply to decoding")
              for name in ("index", "factor", "attributes", "duplication", "copy")),
            ("encode --json", "--json does not"), ("encode 1", "only options"), ("decode", "one NUMBER"),
        ):
            output, errors = self.exits(2, "probe", *words.split())
            self.assertEqual(output, "")
            self.assertIn(cause, errors, words)


if __name__ == "__main__":
    support.main()
