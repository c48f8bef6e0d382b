"""Where each node is drawn: Reingold and Tilford's tidy tree, in linear time and without recursion."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass
class Contour:
    """One side of a branch: its outermost column at each depth, the deepest first, less `shift`."""

    columns: list[float]
    shift: float = 0.0

    def below(self, depth: int) -> float:
        return self.columns[-1 - depth] + self.shift

    def over(self, other: "Contour") -> "Contour":
        """This side, continued by the other where that is deeper. It costs the shallower one's height."""
        height = len(self.columns)
        if height >= len(other.columns):
            return self
        other.columns[-height:] = [column + self.shift - other.shift for column in self.columns]
        return other


def place(children_of: Callable[[int], Sequence[int]]) -> dict[int, tuple[float, int]]:
    """The column and depth of each node, the leftmost in column 0. Neighbours are a column or more apart."""
    outline, stack = {}, [0]
    while stack:
        node = stack.pop()
        outline[node] = children_of(node)
        stack += outline[node]
    sides: dict[int, tuple[Contour, Contour]] = {}
    offsets: dict[int, list[float]] = {}
    for node in reversed(outline):
        offsets[node], sides[node] = _join([sides.pop(child) for child in outline[node]])
    left = sides[0][0]
    places = {0: (-min(left.columns) - left.shift, 0)}
    for node, children in outline.items():
        column, depth = places[node]
        for child, offset in zip(children, offsets[node], strict=True):
            places[child] = (column + offset, depth + 1)
    return places


def _join(branches: list[tuple[Contour, Contour]]) -> tuple[list[float], tuple[Contour, Contour]]:
    """Packs branches side by side under a parent in column 0. Gives their columns and the parent's sides."""
    if not branches:
        return [], (Contour([0.0]), Contour([0.0]))
    (left, right), columns = branches[0], [0.0]
    for next_left, next_right in branches[1:]:
        height = min(len(right.columns), len(next_left.columns))
        columns.append(1 + max(right.below(depth) - next_left.below(depth) for depth in range(height)))
        next_left.shift += columns[-1]
        next_right.shift += columns[-1]
        left, right = left.over(next_left), next_right.over(right)
    middle = columns[-1] / 2
    for side in (left, right):
        side.shift -= middle
        side.columns.append(-side.shift)
    return [column - middle for column in columns], (left, right)
