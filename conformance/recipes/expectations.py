"""A vector's expectation as JSON, for readers that know no second profile format.

conformance/expectation.schema.json describes the result. Like the vector, it follows from the recipe alone.
"""
import hashlib
import json
from typing import Any, Iterator, Union

from profiles import HASH, Body, Location, Profile
from vector import Vector

FLAGS = {"contexts", "probes", "preinlined", "fs", "partial"}
VERDICTS = {"malformed": "nonconforming", "invalid": "nonconforming", "unsupported": "unsupported"}
WIDTH = 120

Object = dict[str, Any]


def real_name(name: str) -> Union[str, Object]:
    raw = name.encode("latin-1")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return {"hex": raw.hex()}


def md5(name: str) -> int:
    if name[:1] == HASH:
        return int(name[1:])
    return int.from_bytes(hashlib.md5(name.encode("latin-1")).digest()[:8], "little")


def at(location: Location) -> Object:
    return {"line": location[0], "discriminator": location[1]}


def only_filled(**members: Any) -> Object:
    """Members that belong to a feature are left out when empty, so that a reader without it need not know them."""
    return {key: value for key, value in members.items() if value and value != "0"}


class Content:
    """Spells a profile as a reader can know it: if the file has only the hashes of its names, by those."""

    def __init__(self, hashed: bool) -> None:
        self.hashed = hashed

    def name(self, name: str) -> Union[str, Object]:
        return {"md5": str(md5(name))} if self.hashed else real_name(name)

    def rank(self, name: str) -> tuple[int, str]:
        return (md5(name), "") if self.hashed else (0, name)

    def counts(self, targets: list[tuple[str, int]]) -> list[Object]:
        return [{"name": self.name(name), "count": str(count)}
                for name, count in sorted(targets, key=lambda target: self.rank(target[0]))]

    def body(self, body: Body) -> Object:
        records = [at(record.location) | {"count": str(record.count), "targets": self.counts(record.targets)}
                   for record in body.records]
        sites = [at(site.location) | {"vtables": self.counts(site.targets)} for site in body.sites]
        return {"total": str(body.total), "records": records} | only_filled(
            vtable_sites=sites, checksum=str(body.checksum or 0), attributes=body.attributes)

    def inlinees(self, caller: Body, depth: int) -> Iterator[Object]:
        for inlinee in sorted(caller.inlinees, key=lambda inlinee: (inlinee.location, self.rank(inlinee.name))):
            for level in range(depth, depth + inlinee.nesting):
                yield {"depth": level} | at(inlinee.location) | {"name": self.name(inlinee.name)} | self.body(inlinee)
            yield from self.inlinees(inlinee, depth + inlinee.nesting)

    def function(self, function: Body) -> Object:
        callers = [{"name": self.name(name)} | at(location) for name, location in function.context[:-1]]
        return (only_filled(callers=callers) | {"name": self.name(function.name), "head": str(function.head)}
                | only_filled(timestamp=str(function.timestamp)) | self.body(function)
                | {"inlinees": list(self.inlinees(function, 1))})

    def profile(self, profile: Profile) -> Object:
        functions = sorted(profile.functions, key=lambda f: [(self.rank(name), place) for name, place in f.key()])
        files = [{"name": self.name(name), "path": real_name(path)} for name, path in sorted(profile.files.items())]
        return only_filled(flags=sorted(profile.features() & FLAGS), symbols=list(map(real_name, profile.symbols)),
                           files=files) | {"functions": list(map(self.function, functions))}


def layout(value: Any, indent: str = "") -> str:
    """JSON in which whatever fits a line takes one."""
    line = json.dumps(value)
    if len(indent + line) <= WIDTH or not isinstance(value, (dict, list)):
        return line
    inner = indent + " "
    if isinstance(value, list):
        items = [layout(item, inner) for item in value]
    else:
        items = [f'"{key}": {layout(item, inner)}' for key, item in value.items()]
    return line[0] + ",".join(f"\n{inner}{item}" for item in items) + f"\n{indent}{line[-1]}"


def expectation(vector: Vector) -> bytes:
    """The content of the file ID.json."""
    document: Object = {
        "schema": 1, "id": vector.id, "file": vector.file, "format": vector.format, "features": sorted(vector.features),
        "class": vector.verdict, "verdict": VERDICTS.get(vector.verdict, "conforms"),
        "rules": [vector.rule, *vector.also] if vector.breaks else []}
    if vector.breaks and vector.place != "-":
        document["place"] = vector.place
    if vector.means:
        document["profile"] = Content("hashed" in vector.features).profile(vector.means)
    return (layout(document) + "\n").encode()
