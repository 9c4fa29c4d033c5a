"""Small bar charts, two to a row, as SVG."""

from dataclasses import dataclass
from html import escape

WIDTH = 390  # of a panel
NAMES = 140  # the room for the bars' names
LONGEST = 170  # bar
LINE = 24
HEADING = 40  # the room above a panel's bars


@dataclass
class Panel:
    title: str
    unit: str
    values: dict[str, float]


def drawn(panels, highlighted):
    panel_height = HEADING + LINE * max(len(panel.values) for panel in panels)
    height = panel_height * ((len(panels) + 1) // 2) + LINE // 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{2 * WIDTH}" height="{height}" style="font: 13px sans-serif">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, panel in enumerate(panels):
        row, column = divmod(number, 2)
        parts.append(f'<g transform="translate({10 + column * WIDTH} {row * panel_height})">')
        parts += _bars(panel, highlighted)
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"])


def _bars(panel, highlighted):
    yield f'<text y="{HEADING - 12}" font-weight="bold">{escape(panel.title)}</text>'
    full = 100 if panel.unit == "%" else max(panel.values.values()) or 1
    for number, (name, value) in enumerate(panel.values.items()):
        top = HEADING + LINE * number
        width = max(1, round(LONGEST * value / full))
        colour = "#1a7f37" if name == highlighted else "#8c959f"
        yield f'<text y="{top + 13}">{escape(name)}</text>'
        yield f'<rect x="{NAMES}" y="{top}" width="{width}" height="17" fill="{colour}"/>'
        yield f'<text x="{NAMES + width + 5}" y="{top + 13}">{value:.1f}{panel.unit}</text>'
