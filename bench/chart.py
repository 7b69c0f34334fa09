#!/usr/bin/env python3
"""Draws runnel-bench's ratios against the better peer, as SVG on standard output.

Usage: chart.py TITLE=LOG...   Each log is a panel, for the first device in it.
"""
import math
import re
import sys
from html import escape

ROW, LABEL, PANEL, TOP = 15, 110, 330, 44
TICKS = (0.5, 1, 2, 4, 8, 16, 32)


def read_ratios(path):
    """The ratio of each case in the three tables of ordinary kernels, in their order."""
    ratios = {}
    with open(path, encoding="utf-8") as log:
        for line in log:
            words = line.split()
            if line.startswith("all three tables"):
                break
            found = re.findall(r"([\d.]+)x(?=\s|$)", line)
            if len(found) >= 3 and words[0] not in ("geometric", "copy", "launch"):
                ratios.setdefault(words[0], float(found[2]))
    return ratios


def text(x, y, words, anchor, more=""):
    return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}"{more}>{escape(words)}</text>'


def draw_panel(left, title, ratios, names):
    def place(ratio):
        return left + math.log(ratio / TICKS[0], TICKS[-1] / TICKS[0]) * (PANEL - 50)

    yield text(place(4), 16, title, "middle", ' font-weight="bold"')
    for tick in TICKS:
        colour = "#444" if tick == 1 else "#ddd"
        yield f'<path d="M{place(tick):.0f} {TOP - 4}v{ROW * len(names) + 4}" stroke="{colour}"/>'
        yield text(place(tick), TOP - 9, f"{tick}x", "middle")
    for row, name in enumerate(names):
        if name in ratios:
            ratio, y = ratios[name], TOP + ROW * row
            start, end = sorted((place(1), place(ratio)))
            colour = "#2a6fb0" if ratio >= 1 else "#c8501e"
            yield (f'<rect x="{start:.0f}" y="{y + 2}" width="{max(end - start, 1):.0f}" '
                   f'height="{ROW - 4}" fill="{colour}"/>')
            yield text(end + 4, y + ROW - 4, f"{ratio:.2f}", "start")


def main():
    panels = [(title, read_ratios(path))
              for title, path in (word.rsplit("=", 1) for word in sys.argv[1:])]
    if not panels:
        sys.exit(__doc__)
    names = list(panels[0][1])
    width, height = LABEL + PANEL * len(panels), TOP + ROW * len(names) + 8
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
          'font-family="sans-serif" font-size="11">')
    print('<rect width="100%" height="100%" fill="white"/>')
    for row, name in enumerate(names):
        print(text(LABEL - 12, TOP + ROW * row + ROW - 4, name, "end"))
    for index, (title, ratios) in enumerate(panels):
        print("\n".join(draw_panel(LABEL + PANEL * index, title, ratios, names)))
    print("</svg>")


main()
