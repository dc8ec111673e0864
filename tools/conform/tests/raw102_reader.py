"""A reader of raw version 102 alone, which answers in JSON and uses nothing of sprof42.

usage: raw102_reader.py IN OUT
"""
import json
import sys
from pathlib import Path
from typing import Any, Dict, List

Object = Dict[str, Any]


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0
        if (self.number(), self.number()) != (0x5350524f463432ff, 102):
            raise ValueError("not version 102")
        self.names = [self.string() for _ in range(self.number())]

    def number(self, bits: int = 64) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.data[self.at]
            self.at += 1
            value |= (byte & 0x7f) << shift
            if byte < 0x80 and not value >> bits:
                return value
            if byte < 0x80:
                break
        raise ValueError("a number is too large")

    def string(self) -> Object:
        start, self.at = self.at, self.data.index(0, self.at) + 1
        return {"hex": self.data[start:self.at - 1].hex()}

    def location(self) -> Object:
        return {"line": self.number(16), "discriminator": self.number(32)}

    def counted(self, key: str) -> Object:
        return {"name": self.names[self.number()], key: str(self.number())}

    def record(self) -> Object:
        record = self.location() | {"count": str(self.number())}
        return record | {"targets": [self.counted("count") for _ in range(self.number())]}

    def body(self) -> Object:
        return self.counted("total") | {"records": [self.record() for _ in range(self.number())]}

    def function(self) -> Object:
        function = {"head": str(self.number())} | self.body()
        inlinees: List[Object] = []
        left = [self.number()]  # how many inlinees each open body has yet
        while left:
            if left[-1]:
                left[-1] -= 1
                inlinees.append({"depth": len(left)} | self.location() | self.body())
                left.append(self.number())
            else:
                left.pop()
        return function | {"inlinees": inlinees}


def main(source: str, target: str) -> None:
    reader, functions = Reader(Path(source).read_bytes()), []
    while reader.at < len(reader.data):
        functions.append(reader.function())
    Path(target).write_text(json.dumps({"profile": {"functions": functions}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
