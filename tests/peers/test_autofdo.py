"""The GCC formats against AutoFDO's tools and LLVM's reader."""
import re
import struct

import support
from peers import gcovfile, meaning, peer
from support import SPROF42


def exact_strings(padded):
    """A file of version 1 in the layout of version 2, up to its working set, which we do not keep."""
    count, = struct.unpack_from("<I", padded, 20)
    out, at = b"adcg\2\0\0\0" + padded[8:24], 24
    for _ in range(count):
        words, = struct.unpack_from("<I", padded, at)
        name = padded[at + 4:at + 4 + 4 * words].rstrip(b"\0")
        out += struct.pack("<I", len(name) + 1) + name + b"\0"
        at += 4 + 4 * words
    return out + padded[at:-128 * 12]


class Autofdo(peer.Case):
    def merged(self, source, version):
        """AutoFDO 0.19 reads no text, and expects padded strings under any version."""
        padded = gcovfile.write(meaning.parse(source.read_bytes()), 1)
        seed = self.put("seed.afdo", padded[:4] + struct.pack("<I", version) + padded[8:])
        out = self.tmp / f"merged-{version}.afdo"
        self.ok(peer.need("profile_merger"), f"--gcov_version={version}", "--sample_threshold_frac=0",
                f"--output_file={out}", seed)
        return out

    def sources(self):
        """Random profiles without what AutoFDO leaves out: suffixes, and functions of at most 10 samples."""
        for source in self.random_profiles("classic", 5):
            functions = re.findall(rb"(?m)^(\S+:(\d+):\d+\n(?: .*\n)*)", source.read_bytes().replace(b".part.", b"_"))
            yield self.put(source.name, b"".join(lines for lines, total in functions if int(total) > 10))

    def test_we_read_what_it_writes(self):
        for source in self.sources():
            for name, version in ("gcov704", gcovfile.VERSION_704), ("gcov1", 1):
                with self.subTest(source.name, format=name):
                    theirs = self.merged(source, version)
                    self.ok(SPROF42, "check", "--strict", "--format", name, theirs)
                    self.assert_shows(SPROF42, theirs, source)

    def test_llvm_22_reads_704_as_we_do(self):
        for source in self.sources():
            with self.subTest(source.name):
                theirs = self.merged(source, gcovfile.VERSION_704)
                self.assertEqual(self.ok(SPROF42, "show", theirs),
                                 self.ok(support.llvm_profdata("22"), "show", "-sample", theirs))

    def test_our_version_2_is_its_version_1_with_exact_strings(self):
        for source in self.sources():
            with self.subTest(source.name):
                self.assertEqual(self.ours(source, "gcov2").read_bytes(),
                                 exact_strings(self.merged(source, 1).read_bytes()) + bytes(128 * 12))

    def test_its_version_2_has_the_wrong_strings(self):
        done = support.sprof42("check", self.merged(peer.INPUTS / "summed.prof", 2))
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertIn(b"padded", done.stdout)


support.main()
