"""The discriminator table: values with their fields, and fields that no value can hold."""
from typing import Optional, Union

COLUMNS = "kind use releases value index type attributes factor base duplication copy passes".split()
TYPES = ("block", "indirect", "direct")
OLD, NEW, PROBES, ANY = "12-18", "19-22", "12-22", "5-22"

Cell = Union[int, str, None]


def row(kind: str, use: str, releases: str, value: Optional[int], **fields: Cell) -> str:
    cells: dict[str, Cell] = dict(fields, kind=kind, use=use, releases=releases, value=value)
    return "\t".join("-" if cells.get(column) is None else str(cells[column]) for column in COLUMNS)


def ordinary(value: Optional[int], base: int, duplication: int, copy: int, use: str = "both") -> str:
    return row("ordinary", "refused" if value is None else use, ANY, value,
               base=base, duplication=duplication, copy=copy)


def probe(releases: str, value: Optional[int], index: int, kind: int, factor: int = 100, attributes: int = 0,
          base: Optional[int] = None) -> str:
    return row("probe", "refused" if value is None else "both", releases, value,
               index=index, type=TYPES[kind], attributes=attributes, factor=factor, base=base)


def flow_sensitive(value: int, *passes: int) -> str:
    return row("fs", "decode", "13-22", value, base=passes[0], passes=",".join(map(str, passes[1:])))


def discriminator_table() -> str:
    return "\n".join([
        "# sprof42 discriminators 1",
        "\t".join(COLUMNS),
        ordinary(0, 0, 0, 0), ordinary(2, 1, 0, 0), ordinary(4, 2, 0, 0), ordinary(8, 4, 0, 0),
        ordinary(62, 31, 0, 0), ordinary(192, 32, 0, 0), ordinary(16382, 4095, 0, 0),
        ordinary(5, 0, 1, 0), ordinary(9, 0, 2, 0), ordinary(514, 1, 2, 0),
        ordinary(62 << 1 | 1, 0, 31, 0), ordinary(192 << 1 | 1, 0, 32, 0), ordinary(16382 << 1 | 1, 0, 4095, 0),
        ordinary(11, 0, 0, 1), ordinary(16382 << 2 | 3, 0, 0, 4095), ordinary(98818, 1, 2, 3),
        ordinary(268402946, 1, 1, 4095), ordinary(3761242304, 32, 32, 7),
        # Spelled-out zeros, which no encoder writes. 7 is no probe, as it has no higher bit.
        ordinary(1, 0, 0, 0, "decode"), ordinary(3, 0, 0, 0, "decode"), ordinary(7, 0, 0, 0, "decode"),
        ordinary(None, 4096, 0, 0), ordinary(None, 0, 4096, 0), ordinary(None, 0, 0, 4096),
        ordinary(None, 32, 32, 8), ordinary(None, 4095, 4095, 4095),
        probe(PROBES, 186646559, 3, 2), probe(PROBES, 186646567, 4, 2), probe(PROBES, 119537711, 5, 1),
        probe(PROBES, 0x0000000f, 1, 0, factor=0), probe(PROBES, 0x0320000f, 1, 0),
        probe(PROBES, 0x0990000f, 1, 2, factor=50), probe(PROBES, 0x0b20ffff, 8191, 2),
        probe(PROBES, 0x0b210007, 8192, 2), probe(PROBES, 0x0b27ffff, 65535, 2),
        probe(PROBES, 0x2b20000f, 1, 2, attributes=1), probe(PROBES, 0xeb20000f, 1, 2, attributes=7),
        probe(NEW, 455082015, 3, 2, base=0), probe(NEW, 388169767, 4, 1, base=3),
        probe(NEW, 0x1b27ffff, 8191, 2, base=7),
        probe(PROBES, None, 0, 2), probe(PROBES, None, 65536, 2), probe(PROBES, None, 1, 2, factor=101),
        probe(PROBES, None, 1, 2, attributes=8), probe(NEW, None, 8192, 2, base=0), probe(NEW, None, 1, 2, base=8),
        probe(OLD, None, 1, 2, base=0),
        flow_sensitive(0, 0, 0, 0, 0, 0), flow_sensitive(0xff, 255, 0, 0, 0, 0),
        flow_sensitive(0x100, 0, 1, 0, 0, 0), flow_sensitive(0x4000, 0, 0, 1, 0, 0),
        flow_sensitive(0x100000, 0, 0, 0, 1, 0), flow_sensitive(0x4000000, 0, 0, 0, 0, 1),
        flow_sensitive(0x1440c201, 1, 2, 3, 4, 5), flow_sensitive(0xffffffff, 255, 63, 63, 63, 63),
        ""])
