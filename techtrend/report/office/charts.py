"""Native bar charts, each with its numbers in a small workbook that "Edit data" opens."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from io import BytesIO
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_TICK_MARK
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.slide import Slide
from pptx.util import Pt
from xlsxwriter import Workbook

from techtrend.report.office import theme
from techtrend.report.office.text import one_line, shortened, width, wrapped
from techtrend.report.office.theme import Box
from techtrend.report.results import Row

# As `wording.percent` writes it.
SHARE, COUNT = "[=0]0%;[<0.0995]0.0%;0%", "#,##0"
_LABEL_SIZE, _LABEL_PART, _LEGEND, _TALLEST_BAR = 12, 0.44, 26, 92
_AXIS_WIDTH, _YEAR_WIDTH = 44, 30
_ROUND_STEPS = [factor * 10.0**power for power in range(-3, 9) for factor in (1, 2, 5)]
# Room past the longest bar, for its number.
_HEADROOM = 1.22


class _ChartData(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """python-pptx would write a name that starts with "=" as a formula."""
        file = BytesIO()
        with Workbook(file, {"in_memory": True}) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})
            sheet = book.add_worksheet()
            sheet.set_column(0, len(self), 24)
            for row, category in enumerate(self.categories, 1):
                sheet.write_string(row, 0, category.label)
            for column, series in enumerate(self, 1):
                sheet.write_string(0, column, series.name)
                sheet.write_column(1, column, series.values, book.add_format({"num_format": self.number_format}))
        return file.getvalue()


def bars(
    slide: Slide,
    box: Box,
    labels: Sequence[tuple[str, str]],
    series: Mapping[str, Sequence[float]],
    colour: MSO_THEME_COLOR,
    number_format: str = SHARE,
    *,
    longest: float = 0,
    slots: int = 0,
) -> None:
    """Horizontal bars. A label is a name and a line under it. Of two series, the first is the earlier and lighter.

    Charts that stand side by side share a scale through `longest`, and a bar's height through their most `slots`.
    """
    legend = _LEGEND * (len(series) > 1)
    slot = min((box.height - legend) / max(slots, len(labels)), _TALLEST_BAR)
    box, lines = box._replace(height=slot * len(labels) + legend), min(int(slot / (_LABEL_SIZE * 1.25)), 3)
    names = [_label(name, under, box.width * _LABEL_PART - 16, lines) for name, under in labels]
    chart = _chart(slide, box, XL_CHART_TYPE.BAR_CLUSTERED, names, series, number_format)
    chart.category_axis.reverse_order = True
    chart.value_axis.maximum_scale = _HEADROOM * max(longest, *(max(own) for own in series.values())) or 1
    plot = chart.plots[0]
    plot.gap_width, plot.overlap = 55 if legend else 90, 0
    for place, own in enumerate(plot.series, 1):
        _paint(own, colour, light=place < len(series))
        _show_values(own.data_labels, number_format, bold=place == len(series))
    if legend:
        chart.has_legend = True
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False
    widest = max(width(line, _LABEL_SIZE) for name in names for line in name.split("\n"))
    left = _LABEL_PART if slots else (widest + 24) / box.width
    _place_plot(chart, Box(left, 0, 1 - left, 1 - legend / box.height))


def years(slide: Slide, box: Box, rows: Sequence[Row], colour: MSO_THEME_COLOR, *, counts: bool = False) -> None:
    """A subject's share by year or, with `counts`, all documents. `rows` come from `years_drawn`.

    The recent period is dark, and an incomplete year grey.
    """
    values = [row["all_documents" if counts else "share"] for row in rows]
    short = (box.width - _AXIS_WIDTH) / len(rows) < _YEAR_WIDTH
    names = [f"’{row['year'] % 100:02}" if short else str(row["year"]) for row in rows]
    series, numbers = ({"Documents": values}, COUNT) if counts else ({"Share": values}, SHARE)
    chart = _chart(slide, box, XL_CHART_TYPE.COLUMN_CLUSTERED, names, series, numbers)
    chart.font.size, chart.font.color.theme_color = Pt(10), theme.QUIET
    axis = chart.value_axis
    axis.visible, axis.has_major_gridlines, axis.major_tick_mark = True, True, XL_TICK_MARK.NONE
    axis.format.line.fill.background()
    axis.major_gridlines.format.line.color.theme_color = theme.WASH
    least = max(max(filter(None, values), default=0) / 4, 1 if counts else 0.001)
    axis.major_unit = step = next(step for step in _ROUND_STEPS if step >= least)
    if not counts and max(filter(None, values), default=0) > 0.8:
        axis.maximum_scale = 1
    axis.tick_labels.number_format = COUNT if counts else "0%" if step >= 0.01 else "0.0%"
    axis.tick_labels.number_format_is_linked = False
    # Left to themselves, PowerPoint and LibreOffice tilt the years.
    chart.category_axis._element.get_or_add_txPr()[0].set("rot", "0")
    plot = chart.plots[0]
    plot.gap_width = 30
    _paint(plot.series[0], colour)
    for point, row in zip(plot.series[0].points, rows, strict=True):
        _paint(point, colour if row["complete"] else theme.FAINT, light=row["complete"] and not row["recent"])


def _label(name: str, under: str, room: float, lines: int) -> str:
    """Broken into lines here, since programs differ in whether they wrap or drop a long label."""
    name = shortened(name, room, _LABEL_SIZE, lines=max(lines - bool(under), 1))
    return "\n".join(filter(None, [*map(str.strip, wrapped(name, room, _LABEL_SIZE)), under]))


def _chart(
    slide: Slide,
    box: Box,
    kind: XL_CHART_TYPE,
    names: Sequence[str],
    series: Mapping[str, Sequence[float]],
    numbers: str,
) -> Any:
    data = _ChartData(number_format="0.0%" if numbers == SHARE else numbers)
    data.categories = names
    for name, values in series.items():
        data.add_series(name, values)
    shapes: Any = slide.shapes
    frame = shapes.add_chart(kind, *box.lengths, data)
    described = f"Bar chart of {' and '.join(series)}, for {'; '.join(names)}"
    frame.element.xpath("p:nvGraphicFramePr/p:cNvPr")[0].set("descr", one_line(described))
    chart = frame.chart
    chart.has_title = chart.has_legend = chart.plots[0].vary_by_categories = False
    chart.font.size, chart.font.color.theme_color = Pt(_LABEL_SIZE), theme.INK
    chart.value_axis.visible = chart.value_axis.has_major_gridlines = False
    chart.value_axis.minimum_scale = 0
    chart.category_axis.major_tick_mark = XL_TICK_MARK.NONE
    chart.category_axis.format.line.color.theme_color = theme.FAINT
    return chart


def _paint(shape: Any, colour: MSO_THEME_COLOR, *, light: bool = False) -> None:
    shape.format.fill.solid()
    shape.format.fill.fore_color.theme_color = colour
    if light:
        # Translucent, since a theme's own lighter shades of a dark green are garish.
        shape.format.fill.fore_color._color._xClr.append(parse_xml(f'<a:alpha {nsdecls("a")} val="40000"/>'))


def _show_values(labels: Any, number_format: str, *, bold: bool) -> None:
    labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
    labels.number_format, labels.number_format_is_linked = number_format, False
    labels.font.size, labels.font.bold = Pt(12 if bold else 11), bold
    labels.font.color.theme_color = theme.INK if bold else theme.QUIET
    labels._element.get_or_add_txPr()[0].set("wrap", "none")


def _place_plot(chart: Any, part: Box) -> None:
    """Fixes where the bars are, as parts of the chart's size. python-pptx has no interface for that."""
    sides = "".join(f'<c:{name} val="{value:.4f}"/>' for name, value in zip("xywh", part, strict=True))
    modes = '<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
    area = chart._chartSpace.chart.plotArea
    for automatic in area.xpath("c:layout"):
        area.remove(automatic)
    area.insert(0, parse_xml(f"<c:layout {nsdecls('c')}><c:manualLayout>{modes}{sides}</c:manualLayout></c:layout>"))
