"""The tree as a picture. The dashboard shows this same drawing, and finds nodes by their `data-` marks."""

from collections.abc import Iterator
from html import escape

from rich.cells import cell_len

import engine
from service.exports.captions import branch_label, caption, clipped, folded_leaves, full_test
from service.exports.folding import unfolded_nodes
from service.exports.layout import place
from service.exports.notes import heading
from service.exports.options import ExportOptions
from service.exports.palette import Palette
from service.models.served import Served
from service.rules.conditions import Condition
from service.rules.outcomes import outcome
from service.rules.rulebook import Visit, children, walk

BOX_WIDTH, BOX_HEIGHT, BAR_WIDTH = 152, 62, 132
COLUMN, ROW, MARGIN, HEADER = 164, 114, 16, 60
CHARACTERS = 26  # in a line of a box or of a branch's label
INK, MUTED, LINE = "#1c2430", "#566173", "#c5ccd6"
FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"  # all of one width


def lines(served: Served, options: ExportOptions) -> Iterator[str]:
    drawing = Drawing(served, options)
    yield from drawing.header()
    yield '<g class="tree" text-anchor="middle">'
    yield from map(drawing.node, walk(served, drawing.unfolded))
    yield "</g></svg>"


class Drawing:
    """Each node is a group whose origin is the middle of its box's top edge."""

    def __init__(self, served: Served, options: ExportOptions) -> None:
        self.served, self.tree, self.palette = served, served.tree, Palette(served)
        self.unfolded, self.parents = unfolded_nodes(self.tree, options), engine.parents(self.tree.splits)
        self.places = place(lambda node: children(self.tree, node) if node in self.unfolded else ())

    def header(self) -> Iterator[str]:
        title, left, keys = heading(self.served), MARGIN, []
        for colour, meaning in self.palette.legend():
            keys.append(
                f'<g class="key"><rect x="{left}" y="35" width="10" height="10" rx="2" fill="{colour}"/>'
                f'<text x="{left + 15}" y="44">{escape(meaning)}</text></g>'
            )
            left += 32 + round(11 * _ems(meaning))
        columns, depths = zip(*self.places.values(), strict=True)
        width = max(round((max(columns) + 1) * COLUMN), left, round(13 * _ems(title))) + 2 * MARGIN
        height = HEADER + max(depths) * ROW + BOX_HEIGHT + 2 * MARGIN
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'data-leaves="{self.tree.leaves}" '
            f'viewBox="0 0 {width} {height}" font-family="{FONT}" font-size="11" fill="{MUTED}">'
        )
        yield '<g class="legend"><rect width="100%" height="100%" fill="#fff"/>'
        yield _text(title, 24, f'x="{MARGIN}" font-size="12" fill="{INK}"') + "".join(keys) + "</g>"

    def node(self, visit: Visit) -> str:
        node, depth, test, _ = visit
        column, parent = self.places[node][0], self.parents.item(node)
        kind = "split" if node in self.unfolded else "folded" if children(self.tree, node) else "leaf"
        marks, branch = f'class="node {kind}" data-id="{self.tree.ids.item(node)}"', ""
        if test:
            marks += f' data-parent="{self.tree.ids.item(parent)}"'
            branch = self.branch(node, test, (self.places[parent][0] - column) * COLUMN)
        x, y = MARGIN + (column + 0.5) * COLUMN, HEADER + depth * ROW
        return (
            f'<g {marks} transform="translate({x:.1f} {y})">'
            f"<title>{escape(full_test(self.served, test))}\n{escape(outcome(self.served, node))}</title>"
            f"{branch}{self.box(node, kind)}{self.contents(node)}</g>"
        )

    def branch(self, node: int, test: Condition, parent_x: float) -> str:
        """The line from the parent, as thick as its share of the rows, and its label."""
        first, *second = branch_label(self.served, test, CHARACTERS)
        top, end = BOX_HEIGHT - ROW, -19 - 11 * len(second)
        thickness = 1.25 + 8 * self.tree.rows.item(node) / self.tree.rows.item(0)
        curve = f"M{parent_x:.1f} {top}C{parent_x:.1f} {end} 0 {top + 4} 0 {end}"
        return (
            f'<path class="branch" d="{curve}" fill="none" stroke="{LINE}" stroke-width="{thickness:.2f}"/>'
            + _text(first, end + 13, f'font-size="{_fitting(first, 13, COLUMN - 8)}" fill="{INK}"')
            + "".join(_text(line, -4.5, 'font-size="11"') for line in second)
        )

    def box(self, node: int, kind: str) -> str:
        shape = f'x="{-BOX_WIDTH // 2}" width="{BOX_WIDTH}" height="{BOX_HEIGHT}" rx="8"'
        if kind == "leaf":
            colour = self.palette.colour(node)
            look = (
                f'fill="{colour}" fill-opacity=".1"'
                if self.tree.rows[node]
                else 'fill="#fff" stroke-dasharray="3"'
            )
            return f'<rect class="box" {shape} stroke="{colour}" {look}/>'
        box = f'<rect class="box" {shape} fill="#fff" stroke="{LINE}"/>'
        if kind == "split":
            return box
        tab = f'<rect x="-44" y="{BOX_HEIGHT - 2}" width="88" height="16" rx="8" fill="{MUTED}"/>'
        return (
            box + tab + _text(folded_leaves(self.tree, node), BOX_HEIGHT + 9.5, 'font-size="10" fill="#fff"')
        )

    def contents(self, node: int) -> str:
        title, value, rows = (clipped(line, CHARACTERS) for line in caption(self.served, node, CHARACTERS))
        left = -BAR_WIDTH / 2
        bar = f'<rect x="{left}" y="23" width="{BAR_WIDTH}" height="6" fill="{INK}" fill-opacity=".08"/>'
        for colour, share in self.palette.bands(node):
            bar += f'<rect x="{left:.1f}" y="23" width="{share * BAR_WIDTH:.1f}" height="6" fill="{colour}"/>'
            left += share * BAR_WIDTH
        return (
            _text(
                title, 17, f'font-size="{_fitting(title, 14, BOX_WIDTH - 24)}" font-weight="600" fill="{INK}"'
            )
            + bar
            + _text(value, 42.5, f'font-size="{_fitting(value, 12, BOX_WIDTH - 8)}" fill="{INK}"')
            + _text(rows, 56, 'font-size="11"')
        )


def _text(text: str, y: float, attributes: str) -> str:
    return f'<text y="{y}" {attributes}>{escape(text)}</text>'


def _fitting(text: str, size: float, room: float) -> float:
    """The font size at which the text fits the room."""
    return round(min(size, room / max(_ems(text), 1)), 1)


def _ems(text: str) -> float:
    """About how wide the text is in Helvetica."""
    capitals, digits = sum(map(str.isupper, text)), sum(map(str.isdigit, text))
    return 0.49 * cell_len(text) + 0.22 * capitals + 0.07 * digits
