"""The dialects of older releases. `make_vectors.py --origins` has each release write these bytes."""
from typing import Any

from extensible import SPLIT
from profiles import CUTOFFS
from vector import COMPACT, EXAMPLE, EXT, PROBES, TWO, bad, good

CUTOFFS_18 = tuple(sorted((*CUTOFFS, 500000, 600000)))
FIRST_USE = ["main", "bar", "baz", "foo"]
ONE_CONTEXT = "[a:1 @ b]:2:2| 1: 2"
TIE = "a:1:0|b:1:0"
OLD_LAYOUT = ("SECTION-LAYOUT", "section_count")

bad(["raw102"], "llvm-3.8-example", "ORDER-NAMES", "name:bar", EXAMPLE, names=FIRST_USE,
    written_by=("3.8.1", "-binary"))
bad(["raw103"], "llvm-3.9-example", "SUMMARY-OLD", "summary_total", EXAMPLE, names=FIRST_USE, release=3.9,
    cutoffs=CUTOFFS_18, written_by=("3.9.1", "-binary"))
bad(["raw103"], "llvm-5-counts-locations-as-inlinees", "FILE-TRUNCATED", "inlinee.total#1", "f:9:0| 1: a:1| 1: b:2",
    release=5, cutoffs=CUTOFFS_18, put={"inlinee_count": 1}, written_by=("5.0.0", "-binary"))
bad(["raw103"], "llvm-6-cutoffs", "SUMMARY-OLD", "cutoff_count", TWO, release=6, cutoffs=CUTOFFS_18,
    written_by=("6.0.1", "-binary"))
bad(["raw103"], "llvm-8-example", "SUMMARY-OLD", "summary_total", EXAMPLE, release=8,
    written_by=("8.0.1", "-binary"))
bad(["raw103"], "llvm-13-ties", "ORDER-FUNCTIONS", "function#1", TIE, reverse="functions",
    written_by=("13.0.1", "-binary"))
good(["raw103"], "llvm-14-ties", "ORDER-FUNCTIONS", TIE, written_by=("14.0.6", "-binary"))
bad(["raw103"], "llvm-22-line-65536", "LINE-RANGE", "record.line", "f:3:2| 65536.1: 3",
    written_by=("22.1.8", "-binary"))

bad(COMPACT, "llvm-7", "SECTION-LAYOUT", "function", TWO, release=7, written_by=("7.0.1", "-compbinary"))
bad(COMPACT, "llvm-8-example", "SUMMARY-OLD", "summary_total", EXAMPLE, release=8,
    written_by=("8.0.1", "-compbinary"))
good(COMPACT, "llvm-13-ties", "-", TIE, reverse="functions", written_by=("13.0.1", "-compbinary"))
good(COMPACT, "llvm-16", "-", "f:7:1| 1: 3 g:1| 2: g:4|  1: 4|g:1:1", written_by=("16.0.6", "-compbinary"))


def old_extensible(version: str, label: str, profile: str, *options: str, **changes: Any) -> None:
    bad(EXT, f"llvm-{version[:2]}-{label}", *OLD_LAYOUT, profile, release=int(version[:2]),
        written_by=(version, "-extbinary", *options), **changes)


old_extensible("10.0.0", "example", EXAMPLE)
old_extensible("11.1.0", "md5", EXAMPLE, "-use-md5", md5="uleb")
old_extensible("11.1.0", "compressed", EXAMPLE, "-compress-all-sections", compress="*")
old_extensible("11.1.0", "partial", "+partial|" + TWO, "-gen-partial-profile")
old_extensible("12.0.1", "example", EXAMPLE)
old_extensible("12.0.1", "md5", EXAMPLE, "-use-md5", md5="fixed")
old_extensible("12.0.1", "probes", "f:1:2| !CFGChecksum: 5")
old_extensible("12.0.1", "contexts", ONE_CONTEXT)
old_extensible("13.0.1", "probes-with-inlinee", PROBES.replace("|  !CFGChecksum: 77", ""))
old_extensible("13.0.1", "contexts", ONE_CONTEXT + "| !Attributes: 1")
old_extensible("13.0.1", "contexts-with-probes", ONE_CONTEXT + "| !CFGChecksum: 5")
bad(EXT, "release-10-symbol-list", *OLD_LAYOUT, TWO + "|=cold|=f", release=10)
bad(EXT, "release-13-two-contexts", *OLD_LAYOUT, "[a:1 @ b:2.3 @ c]:7:2| 1: 7|[a]:3:1| 1: 3 b:3", release=13)
good(EXT, "llvm-14-probes", "-", "f:1:2| !CFGChecksum: 5", release=14, written_by=("14.0.6", "-extbinary"))
good(EXT, "llvm-14-contexts", "-", ONE_CONTEXT, release=14, written_by=("14.0.6", "-extbinary"))
good(EXT, "llvm-22-md5-inlinee", "-", "f:1:2| 1: g:1", md5="fixed", written_by=("22.1.8", "-extbinary", "-use-md5"))
good(EXT, "llvm-22-split-compressed", "-", EXAMPLE, table=SPLIT, compress="*",
     written_by=("22.1.8", "-extbinary", "-split-layout", "-compress-all-sections"))
good(EXT, "llvm-22-vtables", "-", "f:3:2| 1: 3| 1: vtables a:2",
     written_by=("22.1.8", "-extbinary", "-extbinary-write-vtable-type-prof"))
