"""Version 104 has the layout and the rules of 103, so it repeats only a selection of those vectors."""
from layouts import SAME_LAYOUT
from vector import VECTORS

FEATURED = {"minimal", "example", "discriminators-max", "compressed", "everything", "everything-compressed-with-md5",
            "contexts-with-probes", "split"}

for new, old in SAME_LAYOUT.items():
    sides = set()
    # Taking the oldest vector on each side of each rule keeps the choice when a later suite adds more.
    for vector in sorted(VECTORS.values(), key=lambda vector: (vector.since, vector.id)):
        if vector.format != old or not vector.again:
            continue
        side = vector.rule, vector.breaks
        if vector.id.partition("/")[2] in FEATURED or (vector.rule != "-" and side not in sides):
            vector.again(new)
            sides.add(side)
