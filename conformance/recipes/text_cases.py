"""How text is spelled. In a source, | is a line feed and ^ stands before the offending token."""
from vector import MINIMAL, TWO, literal, text

BOM = "\xef\xbb\xbf"
CALL = "f:10:1| 1: 10 g:7 h:3"
INLINED = "f:10:1| 1: g:10|  1: 10"
PROBED = MINIMAL + "| !CFGChecksum: 5"

text("header-alone", "FILE-EMPTY", "f:0:0", "f:0:0")
for label, content in (("empty", b""), ("only-blank-lines", b"\n\n"), ("only-a-comment", b"# f:1:2\n")):
    literal(f"text/{label}", "FILE-EMPTY", content)

# Encodings and line ends
text("utf8", "TEXT-ENCODING", "\xc3\xa9:10:1| 1: 10", f="\xc3\xa9")
text("nul-between-functions", "TEXT-ENCODING", "f:3:1| 1: 3|^\0g:1:1")
text("nul-after-count", "TEXT-ENCODING", "f:7:2| 1: 3^\0| 2: 4")
for encoding, start, place in (("utf-16-le", "\ufeff", "1:1"), ("utf-16-be", "", "1:1"), ("utf-32-le", "", "1:1")):
    literal(f"text/{encoding}", "TEXT-ENCODING", (start + "f:10:1\n 1: 10\n").encode(encoding), place)
text("line-feeds", "TEXT-LINE-END", TWO, TWO)
text("carriage-returns-alone", "TEXT-LINE-END", "f:10:1^\r 1: 10\r$")
text("carriage-return-doubled", "TEXT-LINE-END", "f:10:1| 1: 10^\r\r")
text("line-feeds-alone", "TEXT-CRLF", CALL, CALL)
text("crlf", "TEXT-CRLF", "f:10:1^\r| 1: 10\r")
text("crlf-on-one-line", "TEXT-CRLF", "f:10:1| 1: 10^\r")
text("final-newline", "TEXT-FINAL-NEWLINE", "f:10:1| 1: 1", "f:10:1| 1: 1")
text("no-final-newline", "TEXT-FINAL-NEWLINE", "f:10:1| 1: 10^$")
NESTED_SUM = "f:99:1| 1: 5| 2: g:10|  1: 3|  2: h:4|   1: 4|  3: 3"
text("no-final-newline-in-inlinee", "TEXT-FINAL-NEWLINE", NESTED_SUM + "^$", NESTED_SUM, since=4)
text("no-final-newline-after-comment", "TEXT-FINAL-NEWLINE", "f:10:1| 1: 1|# run 2^$", "f:10:1| 1: 1", since=4)
text("short-of-total-with-final-newline", "TEXT-CUT", "f:100:1| 1: 10", "f:100:1| 1: 10", since=4)
for label, source in {"count": "f:10:1| 1: 1", "count-above-total": "f:5:1| 1: 7", "head": "f:0:1",
                      "target": "f:10:1| 1: 10 g:1", "inlinee-total": "f:10:1| 1: 9| 2: g:1",
                      "checksum": MINIMAL + "| !CFGChecksum: 5"}.items():
    text(f"cut-inside-{label}", "TEXT-CUT", source + "^$", source, since=4)
text("name-starts-like-bom", "TEXT-BOM", "\xef\xbb\xbc:10:1| 1: 10", f="\xef\xbb\xbc")
text("bom", "TEXT-BOM", f"^{BOM}{MINIMAL}")
text("bom-before-second-function", "TEXT-BOM", f"{MINIMAL}|^{BOM}g:1:1", MINIMAL + "|g:1:1")
text("header-with-gcov-magic", "TEXT-SYNTAX", "adcg*704:10:1| 1: 10", since=2, f="adcg*704")
text("header-with-gcov-magic-and-space", "TEXT-TRAILING-SPACE", "adcg:10:1^ | 1: 10", since=3, f="adcg")
text("header-with-raw-magic", "TEXT-SYNTAX", f"{MINIMAL}|^\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8S:20:1", since=2)

# Blanks and comments
text("indented-with-spaces", "TEXT-TAB", INLINED, INLINED)
text("indented-with-tab", "TEXT-TAB", "f:10:1|^\t1: 10")
text("tab-line-like-header", "TEXT-TAB", "f:10:1|^\t1: g:4")
text("tab-after-space", "TEXT-TAB", "f:10:1| ^\t1: 10")
text("indented-with-no-break-space", "TEXT-TAB", "f:10:1|^\xc2\xa01: 10")
SITE = MINIMAL + "| 1: vtables A:1"
text("vtables-with-last-space", "TEXT-TRAILING-SPACE", SITE + " ", SITE)
text("vtables-without-last-space", "TEXT-TRAILING-SPACE", SITE, SITE)
text("space-after-count", "TEXT-TRAILING-SPACE", "f:10:1| 1: 10^ ")
text("space-after-target", "TEXT-TRAILING-SPACE", CALL + "^ ", CALL)
text("space-after-header", "TEXT-TRAILING-SPACE", "f:10:1^ | 1: 10")
text("tab-after-count", "TEXT-TRAILING-SPACE", "f:10:1| 1: 10^\t")
text("header-on-first-line", "TEXT-PREAMBLE", "g:1:1| 1: 1", "g:1:1| 1: 1")
text("indented-comment-first", "TEXT-PREAMBLE", "^ # profile|" + MINIMAL)
text("line-of-spaces-first", "TEXT-PREAMBLE", "^  |" + MINIMAL)
text("number-sign-inside-name", "TEXT-COMMENT", "f#1:10:1| 1: 10", f="f#1")
text("comment-first", "TEXT-COMMENT", "^# profile |" + MINIMAL)
text("indented-comment-in-body", "TEXT-COMMENT", "f:10:1| ^# 2: 5| 1: 10")
text("blank-line", "TEXT-COMMENT", "f:10:1|^| 1: 10")
text("line-of-spaces-in-body", "TEXT-COMMENT", "f:10:1|^  | 1: 10")
DEEP = "f:10:1| 1: g:7|  1: h:7|   1: 7| 2: h:3"
text("indentation-falls-by-two", "TEXT-INDENT", DEEP, DEEP)
text("target-with-colons-and-digits", "NAME-ODD", "f:10:1| 1: 10 g:1:2", "f:10:1| 1: 10 t:2", t="g:1")
text("target-with-mistyped-count", "NAME-ODD", "f:10:1| 1: 10 ^g:1,000 h:3", "f:10:1| 1: 10 t:3", t="g:1,000 h")
text("indented-too-far", "TEXT-INDENT", "f:10:1|  ^1: 10")
text("checksum-indented-too-far", "TEXT-INDENT", MINIMAL + "|  ^!CFGChecksum: 5", PROBED)
text("overindented-line-joins-inlinee", "TEXT-INDENT", "f:10:1| 1: g:10|  1: 3|    ^2: 7",
     "f:10:1| 1: g:10|  1: 3|  2: 7")
text("first-name-with-space", "TEXT-TITLE", "f g:10:1| 1: 10|h:10:1| 1: 10", MINIMAL + "|h:10:1| 1: 10", f="f g")
text("title-line", "TEXT-TITLE", "^Recorded at 12:30:45|f:12:1| 1: 12", "t:30:45|f:12:1| 1: 12", t="Recorded at 12")

# Spelling and order
text("zeros-spelled-once", "TEXT-SPELLING", "f:0:0| 0: 0| 10.10: 0", "f:0:0| 0: 0| 10.10: 0")
text("leading-zero", "TEXT-SPELLING", "f:10:1| 1: ^010")
text("many-leading-zeros", "TEXT-SPELLING", "f:^" + "0" * 30 + "10:1| 1: 10")
text("discriminator-0-spelled", "TEXT-SPELLING", "f:10:1| 1^.0: 10")
text("two-spaces-between-targets", "TEXT-SPELLING", "f:10:1| 1: 10 g:7 ^ h:3", CALL)
text("attributes-0-spelled", "TEXT-SPELLING", MINIMAL + "| ^!Attributes: 0")
text("leaf-location-0-spelled", "TEXT-SPELLING", "[f^:0]:10:1| 1: 10", "[f]:10:1| 1: 10")
text("record-after-inlinee", "ORDER-RECORDS", "f:10:1| 1: g:0| ^2: 10", "f:10:1| 1: g:0| 2: 10")
text("vtables-before-record", "ORDER-VTABLES", "f:10:1| 1: vtables A:1 | ^1: 10", SITE)
SITES_DESCEND = "f:2:1| 2: 1| 2: vtables B:1 | 1: g:1| 1: vtables A:1 "
text("vtable-sites-descend-with-their-lines", "ORDER-VTABLES", SITES_DESCEND, SITES_DESCEND, since=3)
for label, source in {
    "before-inlinee": "f:1:1| 1: vtables A:1 | ^1: g:1",
    "among-records-before-inlinee": "f:2:1| 1: vtables A:1 | 2: 1| ^1: g:1",
    "between-inlinees": "f:2:1| 1: g:1| 1: vtables A:1 | ^1: h:1",
    "after-inlinee-not-record": "f:2:1| 1: 1| 1: g:1| ^1: vtables A:1 ",
    "after-later-inlinee": "f:2:1| 1: g:1| 2: h:1| ^1: vtables A:1 ",
    "alone-after-inlinee": "f:1:1| 1: g:1| ^2: vtables A:1 ",
}.items():
    text(f"vtables-{label}", "ORDER-VTABLES", source, source.replace("^", ""), since=3)

# The grammar
text("colons-in-names", "TEXT-SYNTAX", "a:f:10:1| 1: 3 x y::z:4 a:1:2| 2: b::g:7", "f:10:1| 1: 3 x:4 a:2| 2: g:7",
     f="a:f", x="x y::z", a="a:1", g="b::g")
text("digit-starts-header-and-target", "TEXT-SYNTAX", "1f:10:1| 1: 10 2g:3", "f:10:1| 1: 10 g:3", f="1f", g="2g")
for label, source in {
    "no-space-after-colon": "f:35:1| 1:^35",
    "tab-after-colon": "f:10:1| 1:^\t3",
    "two-spaces-before-count": "f:10:1| 1: ^ 3",
    "two-spaces-before-count-and-target": "f:10:1| 1: ^ 3 g:3",
    "line-without-colon": "f:12:1| 12^",
    "comment-after-count": "f:10:1| 1: 3 ^# c:1",
    "dot-without-discriminator": "f:10:1| 1.^: 3",
    "negative-count": "f:10:1| 1: ^-3 g:3",
    "signed-total": "f:^+1:2",
    "hexadecimal-total": "f:^0x1:2",
    "header-without-head": "f:10:1| 1: 10|^g:1",
    "header-of-two-numbers": "^1:2",
    "empty-target": "f:10:1| 1: 3 ^:4",
    "target-without-count": "f:10:1| 1: 3 ^g",
    "inlinee-starts-with-digit": "f:10:1| 1: ^2g:3",
    "hashed-inlinee": "f:1:2| 1: 5148315269302580658^:1",
    "inlinee-without-total": "f:10:1| 1: ^g",
    "body-before-header": "^ 1: 10|f:10:1",
    "unknown-metadata": MINIMAL + "| ^!Weight: 1",
    "hexadecimal-checksum": MINIMAL + "| !CFGChecksum: ^0x5",
    "vtable-without-count": MINIMAL + "| 1: vtables ^A",
}.items():
    text(label, "TEXT-SYNTAX", source)
text("negative-line", "LINE-RANGE", "f:10:1| ^-4: 10")
text("line-65536-without-discriminator", "LINE-RANGE", "f:10:1| ^65536: 10")
text("negative-frame-line", "LINE-RANGE", "[f:^-1 @ g]:10:1| 1: 10")

# Contexts
for label, context in {"empty": "[^]", "unclosed": "^[f:1 @ g", "frame-with-colons": "[n:^:a:1 @ b]",
                       "frame-without-name": "[^:1 @ g]", "ends-in-separator": "[f:1 @ ^]"}.items():
    text(f"context-{label}", "CONTEXT-SYNTAX", context + ":1:2")
text("context-caller-without-location", "CONTEXT-LOCATION", "[^f @ g]:1:2", "[f:0 @ g]:1:2", since=3)
text("context-middle-frame-without-location", "CONTEXT-LOCATION", "[f:1 @ ^g @ h]:10:1| 1: 10",
     "[f:1 @ g:0 @ h]:10:1| 1: 10", since=3)
text("context-caller-with-colon-alone", "CONTEXT-SYNTAX", "[f:^ @ g]:1:2", since=3)
text("context-leaf-with-location", "CONTEXT-LEAF", "[f:1 @ g:^2]:10:1| 1: 10", "[f:1 @ g]:10:1| 1: 10")
text("context-and-plain-name", "CONTEXT-MIXED", "[a:1 @ b]:2:2|^c:1:1", "[a:1 @ b]:2:2|[c]:1:1")
text("plain-name-and-context", "CONTEXT-MIXED", "c:3:1|^[a:1 @ b]:2:2", "[a:1 @ b]:2:2|[c]:3:1")

# Metadata
BOTH = PROBED + "| !Attributes: 1"
text("checksum-then-attributes", "ORDER-METADATA", BOTH, BOTH)
text("flat-marker", "ORDER-METADATA", PROBED + "| !Flat", PROBED)
text("attributes-then-checksum", "ORDER-METADATA", MINIMAL + "| !Attributes: 1| ^!CFGChecksum: 5", BOTH)
text("flat-then-checksum", "ORDER-METADATA", MINIMAL + "| !Flat| ^!CFGChecksum: 5", PROBED)
text("flat-twice", "ORDER-METADATA", MINIMAL + "| !Flat| ^!Flat", since=3)
text("checksum-repeated", "DUP-METADATA", MINIMAL + "| !CFGChecksum: 4| ^!CFGChecksum: 5", PROBED)
text("checksum-repeated-as-0", "DUP-METADATA", MINIMAL + "| !CFGChecksum: 5| ^!CFGChecksum: 0", PROBED, since=2)
text("attributes-repeated-as-0", "DUP-METADATA", MINIMAL + "| !Attributes: 2| ^!Attributes: 0", since=2)
text("attributes-repeated", "DUP-METADATA", MINIMAL + "| !Attributes: 1| ^!Attributes: 2", MINIMAL + "| !Attributes: 2")
SIBLINGS = "f:0:1| 1: g:0|  !CFGChecksum: 6| 2: h:0|  1: 0|  !CFGChecksum: 7| !CFGChecksum: 5"
text("inlinee-after-metadata-of-sibling", "TEXT-AFTER-METADATA", SIBLINGS, SIBLINGS)
text("record-after-metadata", "TEXT-AFTER-METADATA", "f:10:1| !CFGChecksum: 5| ^1: 10", PROBED)
text("inlinee-after-metadata", "TEXT-AFTER-METADATA", "f:0:1| !Attributes: 2| ^1: g:0", "f:0:1| 1: g:0| !Attributes: 2")
NESTED = INLINED + "|  !CFGChecksum: 7"
text("checksums-at-both-levels", "PROBE-INLINEE-ONLY", NESTED + "| !CFGChecksum: 5", NESTED + "| !CFGChecksum: 5")
text("checksum-on-inlinee-alone", "PROBE-INLINEE-ONLY", "f:10:1| ^1: g:10|  1: 10|  !CFGChecksum: 7", INLINED)
