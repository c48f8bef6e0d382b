"""The table of formats. To add one, write its file and enter it here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from service.exports import dot, rules, sql, svg, text
from service.exports.options import ExportOptions
from service.models.served import Served


class Format(NamedTuple):
    lines: Callable[[Served, ExportOptions], Iterable[str]]
    media_type: str
    suffix: str


FORMATS = {
    "text": Format(text.lines, "text/plain", "txt"),
    "rules": Format(rules.lines, "text/plain", "rules.txt"),
    "sql": Format(sql.lines, "text/plain", "sql"),
    "dot": Format(dot.lines, "text/vnd.graphviz", "dot"),
    "svg": Format(svg.lines, "image/svg+xml", "svg"),
}
