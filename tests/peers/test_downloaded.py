"""The compilers that ci/compiler-release installs. ci/compilers runs these tests, and ctest does not."""
import support
from peers import compilers, peer, predictions, test_clang_cases, test_gcc_cases


class Gcc10(test_gcc_cases.Cases):
    release = 10


class Gcc11(test_gcc_cases.Cases):
    release = 11


class Gcc13(test_gcc_cases.Cases):
    release = 13


class Gcc14(test_gcc_cases.Cases):
    release = 14


class Gcc15(test_gcc_cases.Cases):
    release = 15


class Gcc16(test_gcc_cases.Version3Cases):
    release = 16


class Clang23(test_clang_cases.Cases):
    release = 23
    formats = ["ext103", "ext104"]

    def test_its_library_writes_the_bytes_that_we_write(self):
        for source in self.random_profiles("classic", 4):
            for version in 103, 104:
                with self.subTest(source.name, version=version):
                    theirs = self.theirs(peer.profdata_23(), source, "-extbinary",
                                         f"-sample-profile-format-version={version}")
                    self.assertEqual(self.ours(source, f"ext{version}").read_bytes(), theirs.read_bytes())

    def test_version_104_under_the_raw_magic(self):
        data = bytearray(self.ours(self.put("route.prof", compilers.LINES), "raw103").read_bytes())
        data[9] = 104
        self.assert_applied(self.put("route.raw104", data))
        self.ok(support.SPROF42, "check", "--for", "llvm-23", "--format", "raw104", self.tmp / "route.raw104")

    def test_predictions(self):
        self.assertEqual(predictions.quick_failures("llvm-23", self.tmp, stride=8), [])


support.main()
