"""Reads the report of a sanitizer or an engine, and says where the fault lies."""
import functools
import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from .project import output_of, tool

STACK_FRAMES = 12
CHECK_SIZE = 64  # bytes of machine code, at most
ENTRY = "LLVMFuzzerTestOneInput"
ERROR = re.compile(r"==\d+== ?(?:ERROR|WARNING): (?:(?!Leak)\w+Sanitizer|libFuzzer): (?P<error>.*)"
                   r"|^(?P<file>.*?):(?P<line>\d+):\d+: runtime error: (?P<undefined>.*)"
                   r"|^(?P<leak>Direct|Indirect) leak of ", re.MULTILINE)
ASSERTION = re.compile(r"^harness assertion: (?P<ours>.*)"
                       r"|^[^:\n]+: (?P<file>[^:\n]+):(?P<line>\d+): .*: (?P<failed>Assertion .*)\.$", re.MULTILINE)
STACK = re.compile(r"(?:^ +#\d+ .*\n)+", re.MULTILINE)
ADDRESS = re.compile(r"#\d+ 0x\w+ +\((.*?)\+(0x\w+)\)")

# Frames that are not the reader's own.
SYSTEM_LIBRARY = re.compile(r"/(lib(c|m|z|pthread|gcc_s|stdc\+\+|c\+\+(abi)?|\w+san|clang_rt\.[\w-]+)\.so|ld-)[^/]*$")
SYSTEM_SOURCE = re.compile(r"^/usr/include/|/include/c\+\+/|/compiler-rt/")
SYSTEM_FUNCTION = re.compile(r"_+(\w+san|sanitizer|interceptor|wrap)[_:]|(std|__gnu_cxx|fuzzer)::"
                             r"|(operator (new|delete).*|printf_common|\w+InterceptorCommon|Str\w+Check|_start)$")
# Functions that allocate, free or give up on behalf of their callers, by the words of their names.
ALLOCATOR = re.compile(r"alloc|free|strn?dup", re.IGNORECASE)
QUITTER = re.compile(r"die|fail|fatal|panic|abort|assert|check|require|expect|unreachable|error|bug", re.IGNORECASE)
STRAY_ACCESS = re.compile(r"buffer-|out of bounds|insufficient space|use-after|SEGV|unknown-crash|negative-size")
BELOW = re.compile(r"underflow|bytes (to the left of|before)|index (-|\d{10})")


@dataclass(frozen=True)
class Frame:
    function: str
    file: str
    line: int
    module: str
    offset: int

    @property
    def place(self) -> str:
        """The optimiser leaves some code without a line, and a build without -g all of it."""
        return f"{self.file}:{self.line}" if self.line else f"{Path(self.module).name}+{self.offset:#x}"


@dataclass(frozen=True)
class Failure:
    kind: str
    place: str  # equal for all failures of one fault, within one build
    function: str = ""
    stack: str = ""
    below: bool = False  # it missed an array at the lower end
    freed: str = ""  # where the memory that it used was freed
    later: tuple["Failure", ...] = ()  # other leaks, or what else this function did wrong when it went on

    @property
    def title(self) -> str:
        return f"{self.kind} in {self.function} at {self.place}" if self.function else self.kind

    @property
    def places(self) -> list[str]:
        return [failure.place for failure in [self, *self.later]]


TIMEOUT = Failure("timeout", "timeout")
LEAK = "memory leak"
symbols: dict[tuple[str, int], list[Frame]] = {}


@functools.cache
def intercepted(module: str) -> set[str]:
    """The functions of the C library that a sanitizer has replaced."""
    return {name.decode() for name in re.findall(rb"__interceptor_(\w+)", Path(module).read_bytes())}


def plain_name(function: str) -> str:
    """Without what C++ adds: the result, the arguments, and those of templates."""
    name = function.replace("(anonymous namespace)::", "")
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return re.sub(r"^.*(?<!operator) ", "", name.partition("(")[0])


def symbolize(module: str, offsets: list[int]) -> None:
    """Notes the reader's own frames at each address. An address has several where calls were inlined."""
    answers = output_of(tool("llvm-symbolizer"), f"--obj={module}", *map(hex, offsets)).split("\n\n")
    for offset, answer in zip(offsets, answers):
        frames = [Frame(plain_name(function), os.path.normpath(file), int(line), module, offset)
                  for function, file, line in re.findall(r"(.*)\n(.*):(\d+):\d+", answer)]
        symbols[module, offset] = [frame for frame in frames if not (
            SYSTEM_SOURCE.search(frame.file) or SYSTEM_FUNCTION.match(frame.function)
            or frame.function in intercepted(module))]


def frames_at(addresses: list[tuple[str, int]]) -> list[Frame]:
    new = {address for address in addresses if address not in symbols}
    for module in {module for module, _ in new if os.path.isfile(module)}:
        symbolize(module, [offset for other, offset in new if other == module])
    return [frame for address in addresses for frame in symbols.get(address, [])]


def own_frames(text: str) -> list[Frame]:
    """Of the first stack in the text."""
    stack = STACK.search(text)
    frames = frames_at([(module, int(offset, 16)) for module, offset in ADDRESS.findall(stack[0] if stack else "")
                        if not SYSTEM_LIBRARY.search(module)])
    names = [frame.function for frame in frames]
    return frames[:names.index(ENTRY) + 1] if ENTRY in names else frames


def with_line(frame: Frame) -> Frame:
    """In optimised code ASan's check of an address has no line, but the access just behind it has."""
    following = frames_at([(frame.module, frame.offset + step) for step in range(CHECK_SIZE)])
    return next((other for other in following if other.line and other.function == frame.function), frame)


def listed(frames: list[Frame]) -> str:
    return "\n".join(f"{frame.function} {frame.place}" for frame in frames[:STACK_FRAMES])


def blame(frames: list[Frame], helper: re.Pattern[str] | None) -> str:
    """The innermost line. A helper's line says little, so its caller's is added."""
    if helper and len(frames) > 1 and helper.search(frames[0].function) and frames[0].function != frames[1].function:
        return f"{frames[0].place} from {blame(frames[1:], helper)}"
    return frames[0].place


def kind_of(error: re.Match[str]) -> str:
    """The words of the message, without the numbers and addresses that differ from one input to the next."""
    if error["undefined"]:
        return re.sub(r" -?\d\w*", "", re.split(r":| for type| of type", error["undefined"])[0])
    words = LEAK if error["leak"] else re.split(r" on | after | 0x|:| \(", error["error"])[0]
    return "abort" if words == "ABRT" else words


def failure_of(error: re.Match[str], text: str, assertion: re.Match[str] | None) -> Failure:
    kind, frames = kind_of(error), own_frames(text)
    if assertion and assertion["ours"]:
        return Failure(assertion["ours"], assertion["ours"], stack=listed(frames))
    if kind == TIMEOUT.kind or not frames:  # where a loop was stopped is chance
        return Failure(kind, kind, stack=listed(frames))
    if kind == "stack-overflow" and len(frames) > STACK_FRAMES:  # and so is where the stack ran out
        counts = Counter(frame.function for frame in frames)
        function = min(name for name, count in counts.items() if 2 * count >= max(counts.values()))
        return Failure(f"{kind} in {function}", f"recursion of {function}", stack=listed(frames))

    # A message has the true line even where the optimiser has joined two calls.
    message = assertion or error
    if message["file"] and Path(message["file"]).name == Path(frames[0].file).name:
        frames[0] = replace(frames[0], line=int(message["line"]))
    elif kind in ["SEGV", "BUS"] and not frames[0].line:
        frames[0] = with_line(frames[0])
    helper = (QUITTER if re.search("abort|ILL|TRAP|deadly|exited", kind) else
              ALLOCATOR if re.search("alloc|memory|free", kind) else None)
    freed = own_frames(text.partition("freed by thread")[2])
    place = blame(frames, helper) + " (allocation)" * (kind == LEAK)  # a crash on that line is another fault
    return Failure(assertion["failed"] if assertion else kind, place, frames[0].function,
                   listed(frames) + (f"\nfreed by:\n{listed(freed)}" if freed else ""),
                   bool(BELOW.search(text)), blame(freed, ALLOCATOR) if freed else "")


def read(report: str) -> Failure | None:
    """The first failure in what a harness printed, with addresses for frames."""
    errors = list(ERROR.finditer(report))
    if not errors:
        return None
    ends = [error.start() for error in errors[1:]] + [len(report)]
    assertion = ASSERTION.search(report, 0, errors[0].start())
    first, *others = [failure_of(error, report[error.start():end].partition("SUMMARY")[0],
                                 assertion if error is errors[0] else None)
                      for error, end in zip(errors, ends) if error["leak"] != "Indirect" or error is errors[0]]
    if first.kind == LEAK:  # leaks are listed by size
        first, *others = sorted([first, *others], key=lambda leak: leak.place)
        return replace(first, later=tuple(others))
    return replace(first, later=tuple(other for other in others if other.function == first.function
                                      and STRAY_ACCESS.search(first.kind) and STRAY_ACCESS.search(other.kind)))
