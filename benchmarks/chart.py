"""Draws the first table of docs/performance.md as docs/performance.svg."""

import math
import re
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"
LABEL_WIDTH, DOUBLING, ROW = 430, 56, 24


def read_rows() -> list[tuple[str, float]]:
    rows = re.findall(r"^\| (.+) \| (.+) \| ([\d.]+)x \|$", read_table(), re.MULTILINE)
    return [(f"{task}, against {peer}", float(ratio)) for task, peer, ratio in rows]


def read_table() -> str:
    blocks = PAGE.read_text().replace("`", "").split("\n\n")
    return next(block for block in blocks if block.startswith("|"))


def draw(rows: list[tuple[str, float]]) -> str:
    """Bars start at 1, on a scale where each doubling is as long as the last."""
    level = LABEL_WIDTH + DOUBLING * max(0, -math.log2(min(r for _, r in rows)))
    width = round(level + DOUBLING * math.log2(max(r for _, r in rows)) + 60)
    height = ROW * (len(rows) + 1)
    shapes = [f'<rect width="{width}" height="{height}" fill="white"/>']
    for place, (label, ratio) in enumerate(rows):
        top, length = ROW * place + ROW // 2, DOUBLING * math.log2(ratio)
        colour = "#2b6cb0" if ratio >= 1 else "#c05621"
        corner = f'x="{level + min(length, 0):.0f}" y="{top + 3}"'
        shapes += [
            f'<text x="8" y="{top + 16}">{escape(label)}</text>',
            f'<rect {corner} width="{abs(length):.0f}" height="{ROW - 6}" fill="{colour}"/>',
            f'<text x="{level + max(length, 0) + 6:.0f}" y="{top + 16}">{ratio:g}x</text>',
        ]
    shapes.append(f'<path d="M{level:.0f} 6V{height - 6}" stroke="black"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="13">\n' + "\n".join(shapes) + "\n</svg>\n"
    )


if __name__ == "__main__":
    PAGE.with_suffix(".svg").write_text(draw(read_rows()))
