"""Helpers that inspect the text and the markers of a figure."""

import numpy as np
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
    for axes in figure.axes:  # This places the labels and legends, for less than drawing the figure takes.
        if axes.axison:
            axes.xaxis.get_tightbbox(renderer)
            axes.yaxis.get_tightbbox(renderer)
        if axes.get_legend():
            axes.get_legend().draw(renderer)
    shown = visible_texts(figure)
    words = np.array([text.get_text() for text in shown])
    starts, ends = np.array([text.get_window_extent(renderer).get_points() for text in shown]).swapaxes(0, 1)
    assert list(words[((starts <= 0) | (ends >= figure.bbox.max)).any(axis=1)]) == []
    starts_before_end = (starts[:, None] + 1 <= ends).all(axis=2)  # with a pixel's grace
    assert words[np.argwhere(np.triu(starts_before_end & starts_before_end.T, 1))].tolist() == []
