from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_hex
from numpy.typing import ArrayLike

from ...drawing.marks import charts, colours as c
from ...drawing.marks.kinds import Mark, Panel, Pixels, Text
from ...drawing.pictures import style as s
from ...drawing.pictures.paint import paint, prepare
from ...drawing.pictures.picture import Picture, is_narrow
from ...drawing.pictures.wording import pairs, table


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


def passage(tokens: Sequence[str], losses: ArrayLike) -> Picture:
    """A text in which each token is shaded by its loss.

    Args:
        tokens: The text of each token, (N,).
        losses: The loss of each, in nats, (N,).
    """
    losses, width = np.asarray(losses, float), 44 if is_narrow() else 82  # characters in a line
    if losses.shape != (len(tokens),) or not len(tokens):
        raise ValueError(f"expected a loss for each of {len(tokens)} tokens, not {losses.shape}")
    places, line, column = [], 0, 0
    for token in tokens:
        if column + len(token) > width:
            line, column = line + 1, 0
        places.append((column, line))
        column += len(token)
    picture, ax = s.panels("A text, shaded where its tokens surprise the model.", 1, 1 + 0.3 * line)
    prepare(ax, Panel((0, width + 1), (line + 0.5, -0.5), look="bare"))
    scale = ScalarMappable(Normalize(0, 12), LinearSegmentedColormap.from_list("", c.AMOUNT))
    for token, loss, (x, y) in zip(tokens, losses, places, strict=True):
        colour = to_hex(scale.cmap(loss / 12))
        paint(ax, [charts.box((x + 0.1, x + len(token) - 0.1), (y - 0.42, y + 0.42), colour)])
        look = {"va": "center", "ha": "center", "size": 10, "family": "monospace"}
        text, ink = token.replace("\n", "↵"), c.WHITE if loss > 7 else c.INK
        ax.text(x + len(token) / 2, y, text, look, color=ink, parse_math=False)
    picture.colorbar(scale, ax=ax, location="bottom", label="loss", extend="max", aspect=50)
    worst = np.argsort(-losses)[:5]
    picture.tell("The largest losses", pairs([tokens[i].strip() for i in worst], losses[worst]))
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
