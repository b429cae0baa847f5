"""Axes and marks for inline SVG.

Positions are percentages and sizes are pixels, so a chart stretches from a phone to a page while its text stays the
same size, with no script. Colours come from classes in the style sheet, so that they follow dark mode.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from markupsafe import Markup, escape

from techtrend.report.labels import Layout, Side

_PHONE_PIXELS = 290


def tag(name: str, *children: Any, **attributes: Any) -> Markup:
    """Escapes every child and value. In a name, a trailing underscore is dropped and the others become hyphens."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for key, value in attributes.items()
        if value not in (None, "")
    )
    inside = "".join(escape(child) for child in children if child)
    return Markup(f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>")


@dataclass(frozen=True)
class Axis:
    low: Any
    high: Any
    ticks: Sequence[tuple[Any, str]] = ()
    title: str = ""
    measure: Callable[[Any], float] = float

    def place(self, value: Any) -> float:
        """From 0 to 100. A value beyond an end is drawn at that end."""
        low, high = self.measure(self.low), self.measure(self.high)
        return 50.0 if high == low else min(max((self.measure(value) - low) / (high - low) * 100, 0), 100)


def linear_axis(values: Iterable[float], label: Callable[[float], str], title: str = "", steps: int = 4) -> Axis:
    low, high = min(values := list(values)), max(values)
    rough = (high - low or abs(high) or 1) / steps
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.999)
    first = math.floor(low / step + 1e-9)
    ticks = [count * step for count in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]
    return Axis(ticks[0], ticks[-1], [(tick, label(tick)) for tick in ticks], title)


def ratio_axis(
    values: Iterable[float], ticks: Sequence[float], label: Callable[[float], str], title: str, shift: float = 0
) -> Axis:
    """Logarithmic. With a `shift` of 1 the values are changes, and halving lies as far from none as doubling."""
    logs = [math.log(max(value + shift, ticks[0] + shift)) for value in values]
    margin = max(max(logs) - min(logs), 0.4) * 0.08
    low, high = math.exp(min(logs) - margin) - shift, math.exp(max(logs) + margin) - shift
    bare = Axis(low, high, measure=lambda value: math.log(max(value, low) + shift))
    kept: list[float] = []
    for tick in sorted(ticks, key=abs):
        if low <= tick <= high and all(abs(bare.place(tick) - bare.place(other)) > 11 for other in kept):
            kept.append(tick)
    return Axis(low, high, [(tick, label(tick)) for tick in kept], title, bare.measure)


def date_axis(first: date, last: date, most: int = 5) -> Axis:
    start, end = first.year * 12 + first.month - (first.day == 1), last.year * 12 + last.month
    step = next((size for size in (1, 3, 6, 12, 24, 60, 120) if (end - start) / size <= most), 600)
    days = [date(count // 12, count % 12 + 1, 1) for count in range(start, end) if count % step == 0]
    ticks = [(day, f"{day:%Y}" if day.month == 1 else f"{day:%b}") for day in days]
    return Axis(first, last, ticks, measure=lambda day: day.toordinal())


def _share(place: float) -> str:
    return f"{round(place, 1):g}%"


class Plot:
    def __init__(self, x: Axis, y: Axis, description: str, height: int, wide: int = 470) -> None:
        """`wide` is about how many pixels it spans on a desktop, for placing names."""
        self.x, self.y, self.description, self.height = x, y, description, height
        self._marks: list[Markup] = []
        self._layouts = (Layout(wide, height), Layout(_PHONE_PIXELS, height))

    def _at(self, x: Any, y: Any) -> tuple[float, float]:
        return self.x.place(x), 100 - self.y.place(y)

    def _add(self, name: str, kind: str, hint: str = "", link: str = "", **attributes: Any) -> None:
        mark = tag(name, hint and tag("title", hint), class_=kind, **attributes)
        self._marks.append(tag("a", mark, href=link, tabindex="-1") if link else mark)

    def dot(self, x: Any, y: Any, kind: str, radius: float = 4, hint: str = "", link: str = "") -> None:
        left, top = self._at(x, y)
        self._add("circle", f"dot {kind}", hint, link, cx=_share(left), cy=_share(top), r=f"{radius:.1f}")

    def bar(self, xs: tuple[Any, Any], ys: tuple[Any, Any], kind: str, hint: str = "", gap: float = 0) -> None:
        """`gap` is the fraction of its width that is left empty."""
        (left, bottom), (right, top) = self._at(xs[0], ys[0]), self._at(xs[1], ys[1])
        width = max(right - left, 0.5)
        box = {"x": left + width * gap / 2, "y": min(top, bottom), "width": width * (1 - gap)}
        sides = {side: _share(size) for side, size in {**box, "height": abs(bottom - top)}.items()}
        self._add("rect", f"bar {kind}", hint, **sides)

    def segment(self, xs: tuple[Any, Any], ys: tuple[Any, Any], kind: str) -> None:
        (x1, y1), (x2, y2) = self._at(xs[0], ys[0]), self._at(xs[1], ys[1])
        self._add("line", kind, x1=_share(x1), y1=_share(y1), x2=_share(x2), y2=_share(y2))

    def level(self, y: Any, kind: str = "rule") -> None:
        self.segment((self.x.low, self.x.high), (y, y), kind)

    def upright(self, x: Any, kind: str = "rule") -> None:
        self.segment((x, x), (self.y.low, self.y.high), kind)

    def line(self, xs: Sequence[Any], ys: Sequence[Any], kind: str) -> None:
        self._shape("polyline", f"line {kind}", xs, ys)

    def band(self, xs: Sequence[Any], lows: Sequence[Any], highs: Sequence[Any], kind: str) -> None:
        self._shape("polygon", f"band {kind}", [*xs, *reversed(xs)], [*lows, *reversed(highs)])

    def _shape(self, name: str, kind: str, xs: Sequence[Any], ys: Sequence[Any]) -> None:
        points = " ".join("{:.1f},{:.1f}".format(*self._at(x, y)) for x, y in zip(xs, ys, strict=True))
        shape = tag(name, class_=kind, points=points)
        self._marks.append(tag("svg", shape, viewBox="0 0 100 100", preserveAspectRatio="none"))

    def text(self, x: Any, y: Any, words: str, kind: str, dx: float = 0, dy: float = 4) -> None:
        left, top = self._at(x, y)
        self._marks.append(tag("text", words, class_=kind, x=_share(left), y=_share(top), dx=dx or None, dy=dy))

    def corner(self, words: str, *, right: bool, top: bool) -> None:
        x, y = self.x.high if right else self.x.low, self.y.high if top else self.y.low
        side = Side("end" if right else "start", -4 if right else 4, 12 if top else -6)
        for layout in self._layouts:
            layout.reserve(self._at(x, y), words, side)
        self.text(x, y, words, f"corner {side.anchor}", side.dx, side.dy)

    def keep_clear(self, x: Any, y: Any) -> None:
        """No name will be written over this point, or so near it as to seem its own."""
        for layout in self._layouts:
            layout.add_point(self._at(x, y))

    def name(self, x: Any, y: Any, words: str, kind: str = "", *, centred: bool = False) -> None:
        """Over or beside the point if there is room, else further off on a leader line, else not at all."""
        words = words if len(words) <= 30 else words[:29].rstrip() + "…"
        left, top = self._at(x, y)
        for layout, screen in zip(self._layouts, ("wide", "narrow"), strict=True):
            if side := layout.find_room((left, top), words, centred=centred):
                if side.leader:
                    line = tag("line", class_=f"leader {screen}", x1=0, y1=0, x2=side.leader[0], y2=side.leader[1])
                    self._marks.insert(0, tag("svg", line, x=_share(left), y=_share(top)))
                self.text(x, y, words, f"name {kind} {side.anchor} {screen}", side.dx, side.dy)

    def bare(self, kind: str = "spark") -> Markup:
        """The marks alone, small enough for a line of text or a table cell."""
        return tag("svg", *self._marks, class_=kind, height=self.height, role="img", aria_label=self.description)

    def framed(self) -> Markup:
        marks, self._marks = self._marks, []
        for value, words in self.y.ticks:
            self.level(value, "grid")
            self.text(self.x.low, value, words, "tick end", dx=-6)
        for value, words in self.x.ticks:
            self.text(value, self.y.low, words, "tick middle", dy=17)
        self._marks += marks
        y_title = self.y.title and tag("span", self.y.title, class_="y-title")
        x_title = self.x.title and tag("span", self.x.title, class_="x-title")
        return tag("div", y_title, self.bare("plot"), x_title, class_="chart")
