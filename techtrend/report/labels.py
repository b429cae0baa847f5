"""Finding room for names on a chart. No font is at hand, so widths are estimates."""

import math
from typing import NamedTuple

Point = tuple[float, float]
Box = tuple[float, float, float, float]

_LETTER_PIXELS, _DOT_PIXELS = 5.9, 5


class Side(NamedTuple):
    """Where a name starts, is centred or ends, in pixels from its point."""

    anchor: str
    dx: int
    dy: int
    leader: tuple[int, int] | None = None


_SIDES = (
    Side("start", 9, 4),
    Side("end", -9, 4),
    Side("middle", 0, -10),
    Side("middle", 0, 18),
    *(
        Side(anchor, dx, dy + 4, (dx * 3 // 4, dy - 4 * (1 if dy > 0 else -1)))
        for dy in (-20, 20, -34, 34)
        for anchor, dx in (("start", 10), ("end", -10))
    ),
)


class Layout:
    """One chart at one width in pixels. Points are given in percent."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._points: list[Point] = []
        self._boxes: list[Box] = []

    def add_point(self, point: Point) -> None:
        self._points.append(self._pixels(point))

    def reserve(self, point: Point, words: str, side: Side) -> None:
        self._boxes.append(self._box(point, words, side))

    def find_room(self, point: Point, words: str, *, centred: bool) -> Side | None:
        own = self._pixels(point)
        for side in (Side("middle", 0, 4), *_SIDES) if centred else _SIDES:
            box = left, top, right, bottom = self._box(point, words, side)
            inside = left >= 0 and right <= self.width + 8 and top >= -4 and bottom <= self.height
            if not inside or any(_overlap(box, other) for other in self._boxes):
                continue
            clearance = _DOT_PIXELS if side.leader else _distance(box, own) + 1
            if all(other == own or _distance(box, other) > clearance for other in self._points):
                self._boxes.append(box)
                return side
        return None

    def _pixels(self, point: Point) -> Point:
        return point[0] * self.width / 100, point[1] * self.height / 100

    def _box(self, point: Point, words: str, side: Side) -> Box:
        (x, y), length = self._pixels(point), len(words) * _LETTER_PIXELS
        left = x + side.dx - length * {"start": 0, "middle": 0.5, "end": 1}[side.anchor]
        return left, y + side.dy - 11, left + length, y + side.dy + 3


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _distance(box: Box, point: Point) -> float:
    return math.hypot(max(box[0] - point[0], 0, point[0] - box[2]), max(box[1] - point[1], 0, point[1] - box[3]))
