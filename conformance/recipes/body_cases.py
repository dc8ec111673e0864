"""Rules about names, bodies and the summary, which most formats share."""
from layouts import SUMMARY_FIELDS
from profiles import CUTOFFS, HASH, MAX32, MAX64
from vector import (ALL, BINARY, COMPACT, EXAMPLE, EXT, GCOV, LLVM, LLVM_BINARY, LLVM_SUMMARISED, NAMED, RAW,
                    SUMMARISED, TEXT, TWO, bad, good, slug)

CALL = "f:10:1| 1: 10 g:10"
UNFLAGGED = TEXT + RAW + COMPACT

good(ALL, "minimal", "-")
good(ALL, "example", "-", EXAMPLE)
good(ALL, "zero-record-beside-absent", "-", "f:10:1| 1: 10| 2: 0| 4: 0 g:0")
good(ALL, "recursive-inlining", "-", "f:30:1| 1: 10 f:3| 1: f:20|  1: 5|  2: f:15|   1: 15")
good(ALL, "head-and-targets-above-counts", "-", "f:10:500| 1: 10 g:300 h:200")
good(ALL, "many-names", "-", "f:10:1| 1: 10" + "".join(f" t{n:03}:{200 - n}" for n in range(130)))

# Names
good(NAMED, "name-of-one-byte", "NAME-EMPTY", CALL)
bad(NAMED, "function-name-empty", "NAME-EMPTY", "name:", rename={"f": ""})
bad(TEXT + ["raw102"] + EXT, "inlinee-name-empty", "NAME-EMPTY", "name:", "f:3:1| 1: g:3", rename={"g": ""})
good(NAMED, "name-in-utf8", "NAME-ODD", CALL, rename={"g": "gr\xc3\xb6\xc3\x9fe\xf0\x9f\x98\x80"})
bad(NAMED, "name-not-utf8", "NAME-ODD", "name:g\xff", CALL, rename={"g": "g\xff"})
for label, odd in (("escape", "f\x1b[2J"), ("zero-width-space", "f\xe2\x80\x8b"), ("last-space", "f "),
                   ("overlong-utf8", "f\xc0\xaf")):
    bad(TEXT + ["raw102"] + EXT, f"name-with-{label}", "NAME-ODD", f"name:{odd}", rename={"f": odd})
bad(["raw102"] + EXT, "name-with-newline", "NAME-ODD", "name:f\ng", rename={"f": "f\ng"})
good(TEXT + ["raw102"] + EXT, "name-with-markup", "-", CALL, rename={"g": "a&b\"'\\$x`%s"})
good(NAMED, "half-demangled", "NAME-DEMANGLED", "f:10:1| 1: 10|g:10:1| 1: 10", rename={"g": "n::g(int)"})
bad(NAMED, "mostly-demangled", "NAME-DEMANGLED", "function", "a:11:1| 1: 11|f:10:1| 1: 10", rename={"a": "a::g(int)"})
good(BINARY, "name-used-only-as-target", "NAME-UNUSED", CALL)
bad(LLVM_BINARY, "name-unused", "NAME-UNUSED", "name:g", names=["f", "g"])
bad(GCOV, "name-unused", "NAME-UNUSED", "name:g", names=["", "f", "g"])
good(EXT + COMPACT, "hash-1", "NAME-ZERO-HASH", md5="fixed", rename={"f": HASH + "1"})
good(EXT + COMPACT, "hash-max", "-", md5="fixed", rename={"f": HASH + str(MAX64)})
bad(EXT + COMPACT, "hash-0", "NAME-ZERO-HASH", "name_hash", md5="fixed", put={"name_hash": 0})

# Repeats
good(LLVM_BINARY, "names-differ-in-case", "DUP-NAME", "f:10:1| 1: 10 F:10")
bad(LLVM_BINARY, "name-repeated", "DUP-NAME", "name:g#1", "f:20:1| 1: 10 g:10| 2: 10 g:5", names=["f", "g", "g"])
good(ALL, "function-also-inlined", "DUP-FUNCTION", "f:20:1| 1: g:20|  1: 20|g:10:2| 1: 10")
bad(ALL, "function-repeated", "DUP-FUNCTION", "function#1", "f:20:1| 1: 20|f:10:2| 1: 4| 2: 6")
good(ALL, "records-differ-in-discriminator", "DUP-RECORD", "f:10:1| 1: 3| 1.1: 7")
bad(ALL, "record-repeated", "DUP-RECORD", "record#1", "f:10:1| 1: 3 g:1| 1: 7 g:2")
good(ALL, "target-in-two-records", "DUP-TARGET", "f:10:1| 1: 3 g:3| 2: 7 g:7")
bad(ALL, "target-repeated", "DUP-TARGET", "target#1", "f:10:1| 1: 10 g:7 g:3")
good(ALL, "two-inlinees-at-one-location", "DUP-INLINEE", "f:9:0| 1: a:1|  1: 1| 1: b:2|  1: 2")
bad(ALL, "inlinee-repeated", "DUP-INLINEE", "inlinee#1", "f:10:1| 1: g:3|  1: 3| 1: g:7|  1: 2|  2: 5")

# Order
PREFIXES = "f:10:1| 1: 10 fa:4 F:3 z:2 y:1"
good(RAW + EXT + GCOV, "names-in-byte-order", "ORDER-NAMES", PREFIXES, rename={"y": "\xc3\xa9"})
bad(RAW + EXT, "names-unsorted", "ORDER-NAMES", "name:f", CALL, reverse="names")
bad(GCOV, "names-unsorted", "ORDER-NAMES", "name:f", CALL, names=["", "g", "f"])
TIE = "a:1:0| 1: 1|b:1:0| 1: 1"
good(ALL, "functions-tied", "ORDER-FUNCTIONS", TIE + "|c:2:0| 1: 2")
bad(ALL, "functions-unsorted", "ORDER-FUNCTIONS", "function#1", TWO, reverse="functions")
bad(TEXT + RAW + EXT, "function-ties-descend", "ORDER-FUNCTIONS", "function#1", TIE, reverse="functions")
good(COMPACT + EXT, "hashed-ties-in-any-order", "ORDER-FUNCTIONS", TIE, reverse="functions", md5="fixed")
good(ALL, "records-in-numeric-order", "ORDER-RECORDS", "f:10:1| 2: 1| 2.2: 2| 2.10: 3| 10: 4")
bad(ALL, "records-unsorted", "ORDER-RECORDS", "record#1", "f:10:1| 1.1: 3| 1.2: 7", reverse="records")
good(ALL, "targets-tied", "ORDER-TARGETS", "f:10:1| 1: 10 c:4 a:3 b:3")
bad(ALL, "targets-unsorted", "ORDER-TARGETS", "target#1", "f:10:1| 1: 10 a:7 b:3", reverse="targets")
bad(TEXT + RAW + EXT, "target-ties-descend", "ORDER-TARGETS", "target#1", "f:10:1| 1: 10 a:5 b:5", reverse="targets")
good(ALL, "inlinees-by-location-then-name", "ORDER-INLINEES", "f:0:1| 2: c:0| 2.1: a:0| 2.1: b:0| 10: a:0")
bad(ALL, "inlinees-unsorted", "ORDER-INLINEES", "inlinee#1", "f:0:1| 1: a:0| 2: a:0", reverse="inlinees")
bad(NAMED, "inlinee-names-descend", "ORDER-INLINEES", "inlinee#1", "f:0:1| 1: a:0| 1: b:0", reverse="inlinees")

# Meaning
good(BINARY, "function-without-records", "PROFILE-EMPTY", "f:0:0")
bad(BINARY, "no-functions", "PROFILE-EMPTY", "", "")
good(LLVM, "total-zero-without-samples", "TOTAL-ZERO", "f:0:5| 1: 0 g:5| 2: g:0")
bad(LLVM, "total-zero", "TOTAL-ZERO", "function", "f:0:1| 1: 1")
bad(LLVM, "inlinee-total-zero", "TOTAL-ZERO", "inlinee", "f:5:1| 1: g:0|  1: 1")
good(LLVM, "total-equals-sum", "TOTAL-BELOW-SUM", "f:30:1| 1: 10| 2: g:20|  1: 5")
good(LLVM, "total-max-below-greater-sum", "TOTAL-BELOW-SUM", f"f:{MAX64}:1| 1: g:{MAX64}| 2: h:1", since=3)
bad(LLVM, "total-zero-in-one-repeat", "DUP-FUNCTION", "function#1", "f:5:1|f:0:1| 1: 1", also=("TOTAL-ZERO",), since=3)
bad(LLVM, "total-below-sum", "TOTAL-BELOW-SUM", "function", "f:29:1| 1: 10| 2: g:20|  1: 5")
good(ALL, "counts-of-32-bits", "COUNT-WIDE", f"f:{MAX32}:1| 1: {MAX32} g:{MAX32}")
bad(ALL, "count-of-33-bits", "COUNT-WIDE", "record", f"f:{2**32}:1| 1: {2**32}")
good(UNFLAGGED, "discriminator-65535", "DISC-WIDE", "f:10:1| 1.65535: 10")
bad(UNFLAGGED, "discriminator-65536", "DISC-WIDE", "record", "f:10:1| 1.65536: 10")
good(EXT, "discriminator-65535", "DISC-FLAG", "f:10:1| 1.65535: 10")
good(EXT, "discriminator-65536-with-flag", "DISC-FLAG", "+fs|f:10:1| 1.65536: 10")
bad(EXT, "discriminator-65536", "DISC-FLAG", "record", "f:10:1| 1.65536: 10")
bad(EXT, "frame-discriminator-65536", "DISC-FLAG", "function", "[f:1.65536 @ g]:10:1| 1: 10")
good(LLVM, "small-discriminator-like-a-probe", "PROBE-PACKED", "f:10:1| 1.15: 10")
bad(LLVM, "packed-probes", "PROBE-PACKED", "record", "f:10:1| 1.186646559: 3| 2.455082015: 7")
bad(UNFLAGGED, "packed-probe-among-others", "DISC-WIDE", "record", "f:10:1| 1.65536: 3| 2.186646559: 7")

# Limits. Text at depth 1000 takes 500 kB, so its vectors are contexts, which have the same limit.
good(BINARY, "depth-1000", "LIMIT-DEPTH", "f:0:1| 1: f:0|  !Nesting: 1000")
bad(BINARY, "depth-1001", "LIMIT-DEPTH", "inlinee#1", "f:0:1| 1: f:0|  !Nesting: 1001")
good(TEXT + EXT, "frames-1000", "LIMIT-DEPTH", "[" + "f:1 @ " * 999 + "f]:10:1| 1: 10")
bad(TEXT, "frames-1001", "LIMIT-DEPTH", "function", "[" + "f:1 @ " * 1000 + "f]:10:1| 1: 10")
bad(EXT, "frames-1001", "LIMIT-DEPTH", "frame_count", "[" + "f:1 @ " * 1000 + "f]:10:1| 1: 10")
good(EXT, "name-of-1-mib", "LIMIT-NAME", rename={"f": "f" * 2**20}, compress="names")
bad(EXT, "name-above-1-mib", "LIMIT-NAME", "name:" + "f" * (2**20 + 1), rename={"f": "f" * (2**20 + 1)},
    compress="names")

# The summary
good(SUMMARISED, "cutoffs-reach-999999", "SUMMARY-CUTOFFS", "f:1000001:1| 1: 999999| 2: 1| 3: 1")
bad(SUMMARISED, "cutoff-0-and-1000000", "SUMMARY-OLD", "cutoff_count", cutoffs=(0, 1000000))
bad(SUMMARISED, "cutoffs-none", "SUMMARY-CUTOFFS", "cutoff_count", cutoffs=())
bad(SUMMARISED, "cutoffs-end-at-999998", "SUMMARY-CUTOFFS", "cutoff#15", cutoffs=(*CUTOFFS[:-1], 999998))
bad(SUMMARISED, "cutoffs-end-at-1000001", "SUMMARY-CUTOFFS", "cutoff#15", cutoffs=(*CUTOFFS[:-1], 1000001))
bad(SUMMARISED, "cutoff-max", "SUMMARY-CUTOFFS", "cutoff#15", cutoffs=(*CUTOFFS[:-1], MAX32))
bad(SUMMARISED, "cutoffs-descend", "SUMMARY-CUTOFFS", "cutoff#1", cutoffs=(100000, 10000, *CUTOFFS[2:]))
good(SUMMARISED, "summary-counts-zero-records", "SUMMARY-EXCESS", "f:10:1| 1: 10| 2: 0|g:0:0")
bad(SUMMARISED, "last-function-lost", "SUMMARY-EXCESS", "function_total", "f:20:1| 1: 20 g:5", summary_of=TWO)
for key, right in (("summary_total", 10), ("record_total", 1), ("function_total", 1)):
    bad(SUMMARISED, f"{slug(key)}-above", "SUMMARY-EXCESS", key, put={key: right + 1})
good(SUMMARISED, "summary-groups-equal-counts", "SUMMARY-MISMATCH", "f:100:7| 1: 40| 2: 20| 3: 20| 4: 19| 5: 1")
bad(SUMMARISED, "summary-sum-wraps", "COUNT-WIDE", "record", f"f:{MAX64}:1| 1: {MAX64}|g:7:1| 1: 7")
bad(SUMMARISED, "summary-all-zero", "SUMMARY-MISMATCH", "summary_total", summary_of="")
for key in (*SUMMARY_FIELDS, "min_count#15", "records_reached#15"):
    bad(SUMMARISED, f"{slug(key)}-below", "SUMMARY-MISMATCH", key, put={key: 0})
NESTED = "f:30:1| 1: 10| 2: g:20|  1: 20"
good(SUMMARISED, "summary-with-inlinees", "SUMMARY-OLD", NESTED)
bad(SUMMARISED, "summary-without-inlinees", "SUMMARY-OLD", "summary_total", NESTED, method=8)
DUPLICATED = NESTED + "|  !Attributes: 6"
good(EXT, "summary-skips-duplicated-inlinee", "SUMMARY-OLD", DUPLICATED)
bad(EXT, "summary-counts-duplicated-inlinee", "SUMMARY-OLD", "summary_total", DUPLICATED, method=14)
good(EXT, "summary-adds-contexts", "SUMMARY-MISMATCH", "[a:1 @ f]:20:2| 1: 20|[b:1 @ f]:10:3| 1: 4| 2: 6")
bad(EXT, "summary-counts-contexts-as-functions", "SUMMARY-EXCESS", "function_total", "[a:1 @ f]:2:1|[b:1 @ f]:1:1",
    put={"function_total": 2}, since=3)
bad(LLVM_SUMMARISED, "summary-wrong-and-name-repeated", "SUMMARY-MISMATCH", "max_head", names=["f", "f"],
    put={"max_head": 0}, also=("DUP-NAME",), since=3)
FIRST_CHECKSUM = "[a:1 @ f]:20:2| 1: 20| !CFGChecksum: 5"
TWO_CHECKSUMS = FIRST_CHECKSUM + "|[b:1 @ f]:10:3| 1: 4| 2: 6| !CFGChecksum: 7"
good(EXT, "summary-adds-contexts-of-two-checksums", "SUMMARY-OLD", TWO_CHECKSUMS, since=3)
bad(EXT, "summary-leaves-out-context-of-other-checksum", "SUMMARY-OLD", "summary_total", TWO_CHECKSUMS,
    summary_of=FIRST_CHECKSUM, since=3)
bad(EXT, "summary-excess-with-two-checksums", "SUMMARY-EXCESS", "function_total", TWO_CHECKSUMS,
    put={"function_total": 999}, since=3)
