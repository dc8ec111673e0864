"""The lines and branches that a corpus reaches, and the page that shows them."""
import contextlib
import json
import os
import subprocess
from dataclasses import dataclass
from html import escape
from pathlib import Path

from .harness import scratch_folder
from .ledger import Turn
from .project import Trouble, output_of, tool
from .report import COLUMNS, Series, series_of

BATCH = 500  # inputs for one process
WIDTH, HEIGHT, MARGIN = 340, 170, 44
COLOURS = ["#1f5fa8", "#c2570c", "#2e7d32", "#7b3fa0", "#a8222b", "#555555"]
STYLE = """body { font: 15px/1.4 sans-serif; margin: 2em auto; max-width: 72em; padding: 0 1em }
table { border-collapse: collapse } td, th { padding: .2em .8em; border-bottom: 1px solid #ddd; text-align: right }
td:first-child, th:first-child { text-align: left } pre { background: #f6f6f6; padding: 1em; overflow-x: auto }
figure { display: inline-block; margin: .5em } svg { font-size: 11px }"""


@dataclass
class Reach:
    target: str
    inputs: int
    failing: int
    totals: dict[str, dict[str, int]]  # as llvm-cov exports them

    def share(self, what: str) -> str:
        covered, total = self.totals[what]["covered"], self.totals[what]["count"]
        return f"{covered:,} of {total:,} ({100 * covered / max(total, 1):.1f}%)"


def replay(program: str, inputs: list[Path], counts: Path) -> int:
    """Returns how many inputs fail. A process that fails saves no counts, so its inputs are run again in halves."""
    environment = os.environ | {"LLVM_PROFILE_FILE": "%m.profraw"}
    if len(inputs) <= BATCH:
        with contextlib.suppress(subprocess.TimeoutExpired):
            if not inputs or subprocess.run([program, *inputs], capture_output=True, cwd=counts, env=environment,
                                            timeout=20 + len(inputs) / 10).returncode == 0:
                return 0
        if len(inputs) == 1:
            return 1
    return replay(program, inputs[:len(inputs) // 2], counts) + replay(program, inputs[len(inputs) // 2:], counts)


def measure(target: str, program: str, sources: list[str], inputs: list[Path], pages: Path) -> Reach:
    """Writes llvm-cov's pages for those sources and folders, or for all if none is named."""
    with scratch_folder() as counts:
        failing = replay(program, inputs, counts)
        if failing == len(inputs):
            raise Trouble(f"no input of {target} could be replayed; it has {len(inputs)}")
        output_of(tool("llvm-profdata"), "merge", "-o", counts / "all", *counts.glob("*.profraw"))
        subject = [f"-instr-profile={counts / 'all'}", program, *sources]
        output_of(tool("llvm-cov"), "show", "-format=html", "-show-branches=count", f"-output-dir={pages}", *subject)
        summary = json.loads(output_of(tool("llvm-cov"), "export", "-summary-only", *subject))
    return Reach(target, len(inputs), failing, summary["data"][0]["totals"])


def html_table(header: list[str], rows: list[list[str]]) -> str:
    """The cells are HTML already."""
    lines = ["".join(f"<{tag}>{cell}</{tag}>" for cell in row) for tag, row in
             [("th", header), *(("td", row) for row in rows)]]
    return "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"


def plot(target: str, group: list[Series]) -> str:
    group = [series for series in group if series.gains()]
    if not group:
        return ""
    seconds = max(series.wall for series in group)
    edges = [gain[1] for series in group for gain in series.gains()]
    low, high = min(edges) - 1, max(edges) + 1
    right, bottom = WIDTH - 8, HEIGHT - 20
    shapes = [f'<path d="M{MARGIN} 8V{bottom}H{right}" fill="none" stroke="#999"/>',
              f'<text x="{MARGIN - 4}" y="14" text-anchor="end">{high}</text>',
              f'<text x="{MARGIN - 4}" y="{bottom}" text-anchor="end">{low}</text>',
              f'<text x="{MARGIN}" y="{HEIGHT - 5}">0</text>',
              f'<text x="{right}" y="{HEIGHT - 5}" text-anchor="end">{seconds:,.0f} s</text>']
    legend = []
    for series, colour in zip(group, COLOURS * len(group)):
        points = [(MARGIN + (right - MARGIN) * min(at / seconds, 1),
                   bottom - (bottom - 8) * (count - low) / (high - low))
                  for at, count, _ in series.gains()]
        steps = "".join(f"H{x:.1f}V{y:.1f}" for x, y in points[1:])
        end = MARGIN + (right - MARGIN) * series.wall / seconds
        shapes.append(f'<path d="M{points[0][0]:.1f} {points[0][1]:.1f}{steps}H{end:.1f}" fill="none" '
                      f'stroke="{colour}" stroke-width="2" stroke-linecap="round"/>')
        legend.append(f'<span style="color: {colour}">{escape(series.engine)}</span>')
    return (f"<figure><figcaption><b>{escape(target)}</b>: {', '.join(legend)}</figcaption>"
            f'<svg width="{WIDTH}" height="{HEIGHT}" role="img" aria-label="Edges of {escape(target)} over time">'
            f"{''.join(shapes)}</svg></figure>")


def page(reaches: list[Reach], heading: str, turns: list[Turn], findings: list[str]) -> str:
    all_series = series_of(turns)
    plots = [plot(target, [series for series in all_series if series.target == target])
             for target in dict.fromkeys(series.target for series in all_series)]
    parts = [
        f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>sprof42 campaign</title><style>{STYLE}</style>',
        f"<h1>sprof42 campaign</h1>\n<h2>Open findings: {len(findings)}</h2>",
        *(f"<pre>{escape(finding)}</pre>" for finding in findings),
        "<h2>Coverage</h2>\n<p>What each target's corpus reaches of the code under test. "
        "A program that was given already built has no row, since its lines cannot be counted.</p>",
        html_table(["target", "inputs", "left out as failing", "lines", "branches"],
                   [[f'<a href="{reach.target}/index.html">{reach.target}</a>', f"{reach.inputs:,}", str(reach.failing),
                     reach.share("lines"), reach.share("branches")] for reach in reaches]),
        f"<h2>Runs</h2>\n<p>{escape(heading)}</p>",
        html_table(COLUMNS, [[escape(cell) for cell in series.cells()] for series in all_series]),
        "<h2>Edges over time</h2>\n<p>Time is that spent on the target. Each engine counts edges in its own way.</p>",
        *plots, "</html>\n"]
    return "\n".join(parts)
