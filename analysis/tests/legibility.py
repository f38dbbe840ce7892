"""Helpers that inspect the text and the markers of a figure."""

from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text


def texts(artist):
    return [text.get_text() for text in artist.findobj(Text) if text.get_text()]


def visible_texts(figure):
    found = list(figure.texts)
    for axes in figure.axes:
        found += axes.texts
        if axes.get_legend():
            found += axes.get_legend().get_texts()
        if axes.axison:
            found += [*axes.get_xticklabels(), *axes.get_yticklabels(), axes.xaxis.label, axes.yaxis.label]
    return [text for text in found if text.get_text()]


def points(axes):
    """Each lone marker of a variant, as (x, y, hollow)."""
    return [
        (*line.get_xydata()[0], line.get_markerfacecolor() in ("none", "white"))
        for line in axes.lines
        if len(line.get_xydata()) == 1
    ]


def rules(axes, coordinate):
    return sorted(line.get_xydata()[0][coordinate] for line in axes.lines if line.get_linestyle() == "--")


def assert_legible(figure, machine="Synthetic Processor"):
    assert any(machine in text for text in texts(figure))
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw_without_rendering()  # which places the legends
    boxes = [(text.get_text(), text.get_window_extent(renderer)) for text in visible_texts(figure)]
    assert [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.padded(-1).overlaps(other)] == []
