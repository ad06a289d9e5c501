from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...drawing.marks import charts, colours as c
from ...drawing.marks.kinds import Mark, Pixels, Text
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import paint, prepare
from ...drawing.pictures.picture import Picture
from ...drawing.pictures.wording import table


def token_losses(texts: Sequence[str], losses: np.ndarray) -> Picture:
    """The loss of each character of each text. Beyond a text lies padding.

    Args:
        texts: One string for each row.
        losses: An array, (batch, time).
    """
    rows, columns = losses.shape
    alt = "A grid with one text in each row, and the loss of each of its characters."
    picture, ax = s.panels(alt, height=0.7 + 0.55 * rows)
    prepare(
        ax, charts.grid_panel([""] * rows, [str(t) for t in range(columns)], x="time", y="batch")
    )
    marks: list[Mark] = [Pixels(c.shades(c.AMOUNT, 0.5 * losses / (losses.max() or 1)))]
    for (row, t), loss in np.ndenumerate(losses):
        token = texts[row][t].replace(" ", "␣") if t < len(texts[row]) else "pad"
        colour = c.INK if t < len(texts[row]) else c.GREY
        marks += [
            Text(t, row - 0.18, token, colour, size=11),
            Text(t, row + 0.22, f"{loss:.2f}", colour),
        ]
    paint(ax, marks)
    picture.tell("", table([text.strip() for text in texts], [], losses, "{:.2f}"))
    return picture


def students(
    temperatures: Sequence[float], accuracy: Mapping[str, ArrayLike], from_labels: float
) -> Picture:
    """Accuracy against the temperature of distillation, beside that of learning from labels.

    Args:
        temperatures: The temperatures that were tried.
        accuracy: The accuracy at each of them, from 0 to 1, by the curve's name.
        from_labels: The accuracy of a student that learned from the labels.
    """
    alt = "Accuracy against temperature: it rises a little with the factor, and falls without it."
    picture, ax = s.panels(alt)
    s.curves(ax, temperatures, accuracy, [c.SOFTMAX, c.BROKEN])
    ax.axhline(from_labels, color=c.GREY, ls=":", label="from the labels")
    s.label(ax, x="temperature $T$", y="validation accuracy", xticks=temperatures)
    picture.tell("From the labels", f"{from_labels:.3f}")
    ax.yaxis.set_major_formatter("{x:.1%}")
    s.legend(picture)
    return picture
