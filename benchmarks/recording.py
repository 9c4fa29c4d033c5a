"""Draws the demo's scenes: as text for a terminal, or as an SVG that plays them in a loop, with CSS alone."""

import textwrap
from dataclasses import dataclass
from html import escape
from typing import Literal

import click

Kind = Literal["user", "agent", "output", "stop", "notice"]

PROMPTS = {"user": "you$ ", "agent": "agent> "}
TERMINAL_COLOURS = {"user": "green", "agent": "cyan", "output": None, "stop": "yellow", "notice": "magenta"}
SVG_COLOURS = {"user": "#7ee787", "agent": "#79c0ff", "output": "#c9d1d9", "stop": "#f2cc60", "notice": "#e2b5ff"}

COLUMNS = 100
# In pixels. A character of the usual monospace fonts is 0.6 of their size wide.
FONT_SIZE = 13
CHARACTER_WIDTH = 0.61 * FONT_SIZE
ROW_HEIGHT = 18
MARGIN = 16
TITLE_HEIGHT = 36
# In seconds.
BEFORE_COMMAND = 1.2
BEFORE_ANSWER = 0.7
TO_READ_ROW = 0.45
AT_END_OF_SCENE = 3


@dataclass
class Line:
    kind: Kind
    text: str

    @property
    def shown(self):
        return PROMPTS.get(self.kind, "") + self.text


@dataclass
class Scene:
    caption: str
    lines: list[Line]


@dataclass
class Row:
    """One row of the screen, which shows from `start` to the end of its scene."""

    kind: Kind
    text: str
    start: float


@dataclass
class Screen:
    caption: str
    rows: list[Row]
    start: float
    end: float


def as_text(scenes):
    lines = []
    for scene in scenes:
        lines += [click.style(f"# {scene.caption}", bold=True)]
        lines += [click.style(line.shown, fg=TERMINAL_COLOURS[line.kind]) for line in scene.lines]
        lines += [""]
    return "\n".join(lines)


def _lay_out(scene, start):
    """Wraps and times a scene. A command's output comes all at once, and stays long enough to be read."""
    rows = []
    now = start
    unread = 0
    for line in scene.lines:
        if line.kind in PROMPTS:
            if rows:
                now += BEFORE_COMMAND + unread * TO_READ_ROW
                rows.append(Row("output", "", now))
            rows.append(Row(line.kind, line.shown, now))
            now += BEFORE_ANSWER
            unread = 0
        else:
            wrapped = textwrap.wrap(line.shown, COLUMNS, break_on_hyphens=False) or [""]
            rows += [Row(line.kind, text, now) for text in wrapped]
            unread += len(wrapped)
    return Screen(scene.caption, rows, start, now + unread * TO_READ_ROW + AT_END_OF_SCENE)


def as_svg(scenes):
    """Where nothing is animated, it shows the whole first scene."""
    screens = []
    for scene in scenes:
        screens.append(_lay_out(scene, screens[-1].end if screens else 0))
    length = screens[-1].end
    width = round(COLUMNS * CHARACTER_WIDTH) + 2 * MARGIN
    height = TITLE_HEIGHT + max(len(screen.rows) for screen in screens) * ROW_HEIGHT + 2 * MARGIN
    keyframes = {}
    body = []

    def text(content, kind, y, start, end):
        name = f"at{round(start * 1000)}"  # Nothing that starts at one moment ends at two.
        keyframes[name] = f"0%{{opacity:0}}{start / length:.2%}{{opacity:1}}{end / length:.2%},100%{{opacity:0}}"
        return f'<text class="{kind}" x="{MARGIN}" y="{y}" style="animation-name:{name}">{escape(content)}</text>'

    for number, screen in enumerate(screens, 1):
        body.append('<g class="later">' if number > 1 else "<g>")
        caption = f"{number}/{len(screens)}  {screen.caption}"
        body.append(text(caption, "caption", (TITLE_HEIGHT + FONT_SIZE) // 2 - 1, screen.start, screen.end))
        for index, row in enumerate(screen.rows):
            y = TITLE_HEIGHT + MARGIN + index * ROW_HEIGHT + FONT_SIZE
            if row.text:
                body.append(text(row.text, row.kind, y, row.start, screen.end))
        body.append("</g>")

    style = [
        f"text{{font:{FONT_SIZE}px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;white-space:pre;"
        f"animation:{length:.2f}s step-end infinite}}",
        ".later text{opacity:0}",
        ".caption{fill:#fff}",
        ".caption,.user,.agent{font-weight:bold}",
        *[f".{kind}{{fill:{colour}}}" for kind, colour in SVG_COLOURS.items()],
        *[f"@keyframes {name}{{{steps}}}" for name, steps in keyframes.items()],
        "@media (prefers-reduced-motion){text{animation:none!important}}",
    ]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' xml:space="preserve">',
        "<style>",
        *style,
        "</style>",
        '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
        f'<rect y="{TITLE_HEIGHT}" width="100%" height="1" fill="#30363d"/>',
        *body,
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
