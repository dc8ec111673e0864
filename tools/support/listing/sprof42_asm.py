#!/usr/bin/env python3
"""Turns a listing, as `sprof42 dump` writes it, into bytes.

It knows no profile format, so it makes broken files as readily as good ones.
"""
import argparse
import hashlib
import re
import sys
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Optional, Union

VERSION = "1"
MAX_DIGITS = 80
MAX_WIDTH = 64
MAX_REPEATED = 16 << 20
MAX_PASSES = 16
FIXED_SIZES = {"u32": 4, "u64": 8}
MEASURES = ("size", "words", "plain")
ESCAPES = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "t": "\t"}

TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|#.*|\w+|[^ \t]', re.ASCII)
NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
NUMBER = re.compile(r"0x[0-9a-fA-F]+|[0-9]+")


class ListingError(Exception):
    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class Symbol(NamedTuple):
    measure: str  # "offset", or one of MEASURES
    label: str


@dataclass
class Number:
    """A field whose bytes depend on the layout."""
    line: int
    coding: str  # "uleb", "align", or one of FIXED_SIZES
    constant: int = 0
    terms: list[tuple[int, Symbol]] = field(default_factory=list)
    width: int = 1


@dataclass
class Block:
    line: int
    label: str
    kind: str  # "group", "zlib" or "repeat"
    argument: int = 0  # the level, or the count
    stored: bytearray = field(default_factory=bytearray)


class End(NamedTuple):
    block: Block


Item = Union[bytearray, Number, Block, End]


class Assembly(NamedTuple):
    data: bytes
    values: dict[Symbol, int]
    streams: dict[str, str]  # for a label within a zlib block, that block's label


def expected(what: str, tokens: list[str]) -> ListingError:
    found = ascii(" ".join(tokens[:4])[:40]) if tokens else "the end of the line"
    return ListingError(f"found {found}, expected {what}")


def parse_number(token: str, low: int = 0, high: Optional[int] = None) -> int:
    if len(token) > MAX_DIGITS or not NUMBER.fullmatch(token):
        raise expected(f"a decimal or 0x number of at most {MAX_DIGITS} digits", [token])
    value = int(token, 16 if token.startswith("0x") else 10)
    if high is not None and not low <= value <= high:
        raise expected(f"a number from {low} to {high}", [token])
    return value


def parse_string(token: str) -> bytes:
    def unescape(match: "re.Match[str]") -> str:
        if match[1]:
            return chr(int(match[1], 16))
        if match[2] not in ESCAPES:
            raise expected(r'one of the escapes \\ \" \n \r \t \xNN', [match[0]])
        return ESCAPES[match[2]]

    if len(token) < 2 or token[0] != '"':
        raise expected("a string between double quotes", [token])
    return re.sub(r"\\(?:x([0-9a-fA-F]{2})|(.))", unescape, token[1:-1]).encode("latin-1")


def parse_bytes(tokens: list[str]) -> bytes:
    try:
        return b"".join(parse_string(token) if token[0] == '"' else bytes.fromhex(token) for token in tokens)
    except ValueError:
        raise expected("pairs of hexadecimal digits, or strings", tokens) from None


def parse_term(tokens: list[str]) -> tuple[Union[int, Symbol], int]:
    """The term that the tokens start with, and how many of them it takes."""
    if tokens[1:2] == ["("]:
        if tokens[3:4] == [")"] and tokens[0] == "md5":
            digest = hashlib.md5(parse_string(tokens[2]), usedforsecurity=False).digest()
            return int.from_bytes(digest[:8], "little"), 4
        if tokens[3:4] == [")"] and tokens[0] in MEASURES and NAME.fullmatch(tokens[2]):
            return Symbol(tokens[0], tokens[2]), 4
        raise expected('size(LABEL), words(LABEL), plain(LABEL) or md5("NAME")', tokens)
    if tokens and NAME.fullmatch(tokens[0]):
        return Symbol("offset", tokens[0]), 1
    if tokens and tokens[0][0] in "0123456789":
        return parse_number(tokens[0]), 1
    raise expected("a number or a label", tokens)


def parse_sum(number: Number, tokens: list[str]) -> None:
    sign, at = 1, 0
    while True:
        term, taken = parse_term(tokens[at:at + 4])
        if isinstance(term, Symbol):
            number.terms.append((sign, term))
        else:
            number.constant += sign * term
        at += taken
        if at == len(tokens):
            return
        if tokens[at] not in ("+", "-"):
            raise expected("+, - or the end of the line", tokens[at:])
        sign = 1 if tokens[at] == "+" else -1
        at += 1


def encode(number: Number, value: int) -> bytes:
    size = FIXED_SIZES.get(number.coding)
    if value < 0 or (size and value >> 8 * size):
        raise ListingError(f"the value {value} does not fit {number.coding}", number.line)
    if size:
        return value.to_bytes(size, "little")
    out = bytearray()
    while value > 0x7f or len(out) + 1 < number.width:
        out.append(value & 0x7f | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


class Parser:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.open: list[Block] = []
        self.labels: dict[str, Block] = {}

    def statement(self, tokens: list[str], line: int) -> None:
        if tokens == ["}"]:
            if not self.open:
                raise ListingError("found }, but no block is open")
            self.items.append(End(self.open.pop()))
        elif not NAME.fullmatch(tokens[0]):
            raise expected("a field name, a label or }", tokens)
        elif tokens[1:] == [":"]:
            self.begin(Block(line, tokens[0], "group"))
            self.items.append(End(self.open.pop()))
        elif tokens[-1] == "{":
            self.block(tokens[0], tokens[1:-1], line)
        else:
            self.field(tokens[1:], line)

    def block(self, label: str, rest: list[str], line: int) -> None:
        if label == "repeat" and len(rest) == 1:
            self.begin(Block(line, "", "repeat", parse_number(rest[0], 0, MAX_REPEATED)))
        elif not rest:
            self.begin(Block(line, label, "group"))
        elif rest == ["zlib"] or (len(rest) == 3 and rest[:2] == ["zlib", "level"]):
            self.begin(Block(line, label, "zlib", parse_number(rest[2], 0, 9) if rest[1:] else 9))
        else:
            raise expected("LABEL {, LABEL zlib {, LABEL zlib level N { or repeat N {", [label, *rest])

    def begin(self, block: Block) -> None:
        if block.label in self.labels:
            raise ListingError(f"the label {block.label} is already on line {self.labels[block.label].line}")
        if block.label:
            self.labels[block.label] = block
        self.items.append(block)
        self.open.append(block)

    def field(self, tokens: list[str], line: int) -> None:
        coding, rest = tokens[0] if tokens else "", tokens[1:]
        if coding == "uleb" or coding in FIXED_SIZES:
            self.number(Number(line, coding), rest)
        elif coding == "string" and len(rest) == 1:
            self.constant(parse_string(rest[0]) + b"\0")
        elif coding == "bytes" and rest:
            self.constant(parse_bytes(rest))
        elif coding == "align" and len(rest) == 1:
            self.items.append(Number(line, coding, width=parse_number(rest[0], 1, MAX_WIDTH)))
        elif coding == "stored" and rest:
            if not self.open or self.open[-1].kind != "zlib":
                raise ListingError("found stored bytes, which belong directly in a zlib block")
            self.open[-1].stored += parse_bytes(rest)
        else:
            raise expected("uleb, u32, u64, string, bytes, align or stored, and then its value", tokens)

    def number(self, number: Number, tokens: list[str]) -> None:
        if number.coding == "uleb" and len(tokens) > 2 and tokens[-2] == "width":
            number.width = parse_number(tokens[-1], 1, MAX_WIDTH)
            tokens = tokens[:-2]
        parse_sum(number, tokens)
        if number.terms:
            self.items.append(number)
        else:
            self.constant(encode(number, number.constant))

    def constant(self, data: bytes) -> None:
        if self.items and isinstance(self.items[-1], bytearray):
            self.items[-1] += data
        else:
            self.items.append(bytearray(data))

    def finish(self) -> list[Item]:
        if self.open:
            raise ListingError("this block has no closing }", self.open[-1].line)
        for number in (item for item in self.items if isinstance(item, Number)):
            for _, (measure, label) in number.terms:
                if label not in self.labels:
                    raise ListingError(f"there is no label {label}", number.line)
                if measure == "plain" and self.labels[label].kind != "zlib":
                    raise ListingError(f"plain() measures a zlib block, and {label} is none", number.line)
        return self.items


def parse(source: bytes) -> list[Item]:
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise ListingError("found UTF-16, expected UTF-8", 1)
    parser, started = Parser(), False
    # Latin-1 maps bytes to characters one to one, so strings keep their bytes in any encoding.
    for line, text in enumerate(source.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        tokens = TOKEN.findall(text.decode("latin-1"))
        if tokens and tokens[-1][0] == "#":
            tokens.pop()
        try:
            if tokens and started:
                parser.statement(tokens, line)
            elif tokens:
                if tokens != ["listing", VERSION]:
                    raise expected(f"`listing {VERSION}`, the version that this assembler reads", tokens)
                started = True
        except ListingError as error:
            raise ListingError(str(error), line) from None
    if not started:
        raise ListingError(f"found no statement, expected `listing {VERSION}`", 1)
    return parser.finish()


def deflate(block: Block, plain: bytes) -> bytes:
    """Deflaters differ, so the stream that a dump found is kept for as long as it holds the content."""
    try:
        if block.stored and zlib.decompressobj().decompress(block.stored, len(plain) + 1) == plain:
            return bytes(block.stored)
    except zlib.error as error:
        raise ListingError(f"the stored bytes of this block are no zlib stream: {error}", block.line) from None
    return zlib.compress(plain, block.argument)


class Pass:
    """Lays the items out once, with the offsets and sizes that the pass before found."""

    def __init__(self, known: dict[Symbol, int]) -> None:
        self.known = known
        self.values: dict[Symbol, int] = {}
        self.streams: dict[str, str] = {}
        self.buffers = [("", bytearray())]
        self.starts: list[int] = []
        self.repeated = 0
        self.misfit: Optional[ListingError] = None

    def add(self, item: Item) -> None:
        out = self.buffers[-1][1]
        if isinstance(item, bytearray):
            out += item
        elif isinstance(item, Block):
            self.starts.append(len(out))
            if item.kind == "zlib":
                self.buffers.append((item.label, bytearray()))
        elif isinstance(item, End):
            self.end(item.block, self.starts.pop())
        elif item.coding == "align":
            out += bytes(-len(out) % item.width)
        else:
            try:
                out += encode(item, item.constant + sum(sign * self.known.get(term, 0) for sign, term in item.terms))
            except ListingError as error:  # final only once the layout has settled
                self.misfit = self.misfit or error
                out += encode(item, 0)

    def end(self, block: Block, start: int) -> None:
        if block.kind == "zlib":
            plain = bytes(self.buffers.pop()[1])
            self.values[Symbol("plain", block.label)] = len(plain)
            self.buffers[-1][1].extend(deflate(block, plain))
        stream, out = self.buffers[-1]
        size = len(out) - start
        if block.kind == "repeat":
            self.repeated += size * block.argument
            if self.repeated > MAX_REPEATED:
                raise ListingError(f"the repeat blocks make more than {MAX_REPEATED} bytes", block.line)
            out[start:] = out[start:] * block.argument
            return
        for measure, value in (("offset", start), ("size", size), ("words", size // 4)):
            self.values[Symbol(measure, block.label)] = value
        if stream:
            self.streams[block.label] = stream


def assemble(source: bytes) -> Assembly:
    """Raises ListingError, and nothing else, for a bad listing."""
    items = parse(source)
    before = latest = Pass({})
    for _ in range(MAX_PASSES):
        before, latest = latest, Pass(latest.values)
        for item in items:
            latest.add(item)
        if latest.values == before.values:
            if latest.misfit:
                raise latest.misfit
            return Assembly(bytes(latest.buffers[0][1]), latest.values, latest.streams)
    moving = {symbol.label for symbol, value in latest.values.items() if before.values[symbol] != value}
    block = next(item for item in items if isinstance(item, Block) and item.label in moving)
    raise ListingError(f"the offset or size of {block.label} depends on itself and never settles", block.line)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="sprof42-asm", description=__doc__,
        epilog="example: sprof42 dump a.afdo >a.lst, edit a.lst, then sprof42-asm a.lst -o b.afdo. "
               "Exit 1 is a bad listing; exit 2 is wrong usage, or a file that cannot be read or written.")
    parser.add_argument("listing", help="a file, or - for standard input")
    parser.add_argument("-o", "--output", default="-", help="a file; by default standard output")
    args = parser.parse_args()
    try:
        if "-" not in (args.listing, args.output) and Path(args.output).is_file() and \
                Path(args.output).samefile(args.listing):
            parser.error(f"will not write over {args.output}, which this command reads")
        data = assemble(sys.stdin.buffer.read() if args.listing == "-" else Path(args.listing).read_bytes()).data
        with open(sys.stdout.fileno() if args.output == "-" else args.output, "wb") as out:
            out.write(data)
    except ListingError as error:
        print(f"{args.listing}:{error.line}: error: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"sprof42-asm: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
