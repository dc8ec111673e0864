"""The installed `differential` works without the sources."""
import support


class DifferentialTest(support.Case):
    def test_it_passes_a_faithful_reader_and_catches_one_that_takes_anything(self):
        self.ok("cmake", "--install", support.BUILD, "--prefix", self.tmp / "prefix")
        script = self.tmp / "prefix" / "share" / "sprof42" / "fuzz" / "differential"
        common = [script, "--formats", "raw103", "--time", 2, "--shrink-time", 1, "--jobs", 1,
                  "--output", self.tmp / "out"]
        self.assertIn(b" 0 disagreements", self.ok(*common, "--reader", f"'{support.SPROF42}' check {{in}}"))
        done = support.run(*common, "--reader", "true {in}")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stdout, rb"(?m)^[A-Z-]+ +accepts ")


if __name__ == "__main__":
    support.main()
