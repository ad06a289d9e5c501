import numpy as np

from ...drawing.marks import colours as c
from ...drawing.marks.charts import note
from ...drawing.marks.kinds import DOTTED, Dots, Line, Panel
from ...drawing.sliders.controls import slider
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.losses import cross_entropy
from ...maths.probabilities import softmax

SCORES, SPAN = np.linspace(-8, 8, 81), (-8.4, 8.4)


def true_class_score() -> Explorer:
    """Probability and loss as the true class's score moves and two rivals stay at 0.

    Controls: the true class's ``score`` (-8 to 8, at first 0); its ``target`` (0.5 to 1, at first
    1).
    """
    x = "score of the true class, $f_y$"
    curve = Line(SCORES, softmax(np.outer(SCORES, [1, 0, 0]))[:, 0], c.SOFTMAX)
    return Explorer(
        about="The true class's probability and the loss, both against the true class's score.",
        controls={
            "score": slider("True class's score", 0, -8, 8, 0.1),
            "target": slider("Its target", 1, 0.5, 1, 0.05),
        },
        panels=[
            Panel(SPAN, (-0.04, 1.2), x=x, y="probability $p_y$", fixed=[curve], height=2.9),
            Panel(SPAN, (-0.3, 10), x=x, y="loss $L$", height=2.9),
        ],
        draw=_score_and_loss,
        cases={
            "Target 1: no lowest point": {"score": 8},
            "Target 0.8: lowest at the dot": {"score": np.log(8), "target": 0.8},
        },
        compared=[1],
    )


def _score_and_loss(score: float, target: float) -> Frame:
    F = np.outer([score, *SCORES], [1, 0, 0])
    q = np.broadcast_to([target, (1 - target) / 2, (1 - target) / 2], F.shape)
    p, (loss, *curve) = softmax(F[0])[0], cross_entropy(F, q, reduction="none")
    said = f"probability {p:.4f}, loss {loss:.4f}"
    return Frame(
        [
            [
                Line(SPAN, [target, target], c.GREY, 1.5, DOTTED),
                Dots(score, p),
                note(f"target {target:.2f}"),
            ],
            [Line(SCORES, curve, c.SOFTMAX), Dots(score, loss), note(said)],
        ],
        f"The true class has {said}.",
    )
