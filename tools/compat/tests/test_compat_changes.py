"""Every change of converter.c, alone and hidden under a new version: no false pass, and no false alarm."""
import support
from builds import BuildsCase, sides

LEVELS = "bytes", "meaning", "old-reads-new", "new-reads-old"

# The change, and the words that its report must have. Each of these fails at every level.
HARMFUL = {
    "drop-targets": "changes call targets",
    "three-targets": "changes call targets",
    "drop-heads": "changes head counts",
    "drop-zeros": "changes records",
    "drop-nested": "changes inlinees",
    "cut-counts": "changes records",
    "cut-suffixes": "the new side changes",
    "assume-sorted": "changes records",
    "repack": "misreads the old output",
    "read-lines-off": "misreads the old output",
    "read-counts-cut": "misreads the old output",
    "zero-thresholds": "does not conform (SUMMARY-MISMATCH)",
    "pad": "refuses its own output",
    "refuse-nested": "only the new side refuses",
    "crash-nested": "only the new side crashes",
    "lenient-text": "accepts a malformed input",
    "lenient-binary": "accepts a malformed input",
}
# The change, and the only levels that it breaks.
HARMLESS = {
    "none": (),
    "chatter": (),
    "accept-more": (),
    "keep-order": ("bytes",),
}
# Under a new version these are harmless too: the format's owner may lay out a new version as it likes.
HARMLESS_WITH_BUMP = *HARMLESS, "repack-new"
# What must hold to ship a new version. The old build cannot read it, and its bytes differ.
SHIP = "--level", "meaning,new-reads-old"


class Changes(BuildsCase):
    inputs = "generated/[1-6],shuffled/[1-6],text/*discriminator*,text/tab*,raw103/*cut*"

    def gate(self, status, new, *options, old="none", decoders=True):
        return self.compat(status, *sides(old, new, decoders), "--shrink", 0, *options)

    def test_harmful_alone(self):
        for change, said in HARMFUL.items():
            with self.subTest(change):
                text = self.gate(1, change)
                self.assertIn(said, text)
                self.assertLessEqual(text.count("\n"), 40)
                for level in LEVELS:
                    self.gate(1, change, "--level", level)
                self.gate(1, change, "--level", "new-reads-old,old-reads-new", decoders=False)

    def test_harmless_alone(self):
        for change, broken in HARMLESS.items():
            for level in LEVELS:
                for decoders in True, False:
                    with self.subTest(change, level=level, decoders=decoders):
                        self.gate(int(level in broken), change, "--level", level, decoders=decoders)

    def test_harmful_under_a_new_version(self):
        approvals = "--approvals", self.tmp / "approved"
        self.gate(0, "bump", *approvals, "--approve")
        for change, said in {**HARMFUL, "forget-old": "refuses the old output"}.items():
            with self.subTest(change):
                self.gate(1, f"bump,{change}", *SHIP)
                self.assertNotIn(": holds", self.gate(1, f"bump,{change}", *SHIP, decoders=False))
                text = self.gate(1, f"bump,{change}", *approvals)
                self.assertIn(said, text)
                self.assertLessEqual(text.count("\n"), 40)

    def test_harmless_under_a_new_version(self):
        for change in HARMLESS_WITH_BUMP:
            with self.subTest(change):
                self.gate(0, f"bump,{change}", *SHIP)

    def test_after_the_new_version_has_shipped(self):
        """Now sprof42 can read neither side's output."""
        for change, broken in HARMLESS.items():
            with self.subTest(change):
                self.gate(int(bool(broken)), f"bump,{change}", old="bump")
                self.gate(0, f"bump,{change}", "--level", "meaning,new-reads-old,old-reads-new", old="bump")
        # The malformed vectors are of known versions, and no decoder shows the summary.
        for change in HARMFUL.keys() - {"lenient-binary", "zero-thresholds"}:
            with self.subTest(change):
                self.gate(1, f"bump,{change}", *SHIP, old="bump")
        self.assertIn("conformance: could not be judged", self.gate(1, "bump,zero-thresholds", old="bump"))

    def test_a_fault_that_both_sides_share(self):
        for change in HARMFUL.keys() - {"pad"}:  # no build can read that output, which is an error of its own
            with self.subTest(change):
                self.gate(0, f"bump,{change}", *SHIP, old=change)
                self.gate(0, f"{change},chatter", old=change)


support.main()
