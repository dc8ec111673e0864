"""--jobs changes no byte of any output. ci/sanitize runs this under ThreadSanitizer too."""
import cli
import support


def text(functions, step):
    return "".join(f"f{n}:{10**7 - n}:1\n 1: {n * 7919 % 99991} f{n // 2}:3\n 2: g{n % 7}:{n + 5}\n  1.2: 5\n"
                   for n in range(0, functions * step, step))


class Jobs(cli.Case):
    def setUp(self):
        super().setUp()
        self.text = self.file("large.prof", text(30000, 1))
        self.packed = self.file("packed.afdo", self.convert(self.text, "ext103", "--compress", "--jobs", 1))
        self.raw = self.file("raw.afdo", self.convert(self.text, "raw103", "--jobs", 1))
        self.small = [self.file(f"{step}.prof", text(300, step)) for step in range(1, 9)]

    def same(self, status, *words):
        first, *others = (support.sprof42(*words, "--jobs", jobs) for jobs in (1, 2, 5))
        self.assertEqual(first.returncode, status, first.stderr[-2000:])
        for other in others:
            self.assertEqual((other.returncode, other.stderr), (first.returncode, first.stderr))
            self.assertTrue(other.stdout == first.stdout, words)
        return first

    def test_check(self):
        whole = self.packed.read_bytes()
        spoilt = self.file("spoilt.afdo", whole[:len(whole) // 2] + b"\0\0\0" + whole[len(whole) // 2 + 3:])
        self.assertIn(b"[ZLIB-", self.same(1, "check", spoilt).stdout)
        files = [self.text, *self.small, cli.CASES / "text/tabs.prof", self.tmp / "absent", spoilt, self.raw]
        report = self.same(2, "check", *files).stdout.decode().splitlines()
        named = [line.partition(":")[0] for line in report if line.startswith("/")]
        self.assertEqual(list(dict.fromkeys(named)), [str(file) for file in files])

    def test_convert(self):
        self.assertTrue(self.same(0, "convert", self.packed, "--to", "text").stdout == self.text.read_bytes())
        self.same(0, "convert", self.text, "--to", "ext103", "--compress")

    def test_merge_and_diff(self):
        self.same(0, "merge", self.raw, *self.small, cli.CASES / "text/bom.prof", "--to", "text", "--lossy")
        self.same(1, "merge", *self.small[:3], cli.CASES / "text/tabs.prof", *self.small[3:], "--to", "text")
        self.same(0, "diff", "--similarity", self.raw, self.packed)

    def test_no_threads_at_all_is_refused(self):
        self.assertIn("--jobs", self.exits(2, "check", self.raw, "--jobs", 0)[1])


if __name__ == "__main__":
    support.main()
