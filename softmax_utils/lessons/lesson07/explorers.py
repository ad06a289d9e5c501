"""Each traces its curve only as far as the slider has gone, so the learner finds the answer."""

from functools import partial

import numpy as np

from ...calibration import reliability
from ...drawing.marks import colours as c
from ...drawing.marks.charts import box, note
from ...drawing.marks.kinds import Dots, Line, Mark, Panel
from ...drawing.sliders.controls import Control, slider
from ...drawing.sliders.explorer import Explorer, Frame
from ...maths.losses import cross_entropy
from ...maths.probabilities import softmax
from ..shared.marks import reliability_bins, reliability_panel

TEMPERATURES = np.round(2 ** np.linspace(-1, 2.5, 29), 2)
THRESHOLDS = np.linspace(0, 1, 101)


def temperature_scaling(scores: np.ndarray, labels: np.ndarray) -> Explorer:
    """The loss and the reliability diagram of fixed scores, by temperature.

    Control: ``temperature`` (0.5 to 5.66, at first 1).

    Args:
        scores: A model's scores, (N, K).
        labels: The true classes, from 0 to K - 1, (N,).
    """
    scores, labels = np.asarray(scores), np.asarray(labels)
    losses = np.array([cross_entropy(scores / T, labels) for T in TEMPERATURES])
    best, ticks = TEMPERATURES[losses.argmin()], {np.log2(T): f"{T:g}" for T in (0.5, 1, 2, 4)}
    return Explorer(
        about="The loss against temperature, beside the reliability diagram at one temperature.",
        controls={"temperature": Control("Temperature", 1, TEMPERATURES.tolist())},
        panels=[
            Panel(
                (-1.1, 2.6),
                (0, 1.2 * losses.max()),
                x="temperature $T$",
                y="mean loss",
                xticks=ticks,
                height=3,
            ),
            reliability_panel(height=3),
        ],
        draw=partial(_at_temperature, scores, labels, losses),
        cases={"As trained, T = 1": {}, f"At the lowest loss, T = {best:g}": {"temperature": best}},
        compared=[1],
    )


def _at_temperature(
    scores: np.ndarray, labels: np.ndarray, losses: np.ndarray, temperature: float
) -> Frame:
    loss = cross_entropy(scores / temperature, labels)
    table = reliability(softmax(scores, temperature=temperature), labels)
    accuracy = f"accuracy {table.share @ table.accuracy:.1%}"
    passed = (min(1, temperature) <= TEMPERATURES) & (max(1, temperature) >= TEMPERATURES)
    trace = Line(np.log2(TEMPERATURES[passed]), losses[passed], c.SOFTMAX)
    return Frame(
        [
            [trace, Dots(np.log2(temperature), loss), note(f"loss {loss:.3f}")],
            [*reliability_bins(table, c.SOFTMAX), note(accuracy, 0.98, 0.16, align="right")],
        ],
        f"Loss {loss:.3f}, {accuracy}, mean confidence {table.share @ table.confidence:.1%}, "
        f"ECE {table.error:.3f}.",
    )


def abstention(probabilities: np.ndarray, labels: np.ndarray) -> Explorer:
    """Answer only where the confidence reaches a threshold.

    Control: ``threshold`` (0 to 1, at first 0).

    Args:
        probabilities: A model's probabilities, (N, K).
        labels: The true classes, from 0 to K - 1, (N,).
    """
    P = np.asarray(probabilities)
    confidence, correct = P.max(axis=1), P.argmax(axis=1) == np.asarray(labels)
    answered = confidence >= THRESHOLDS[confidence.max() >= THRESHOLDS, None]
    shares, accuracies = (
        answered.mean(axis=1),
        (answered & correct).sum(axis=1) / answered.sum(axis=1),
    )
    enough, powers = THRESHOLDS[np.argmax(accuracies >= 0.95)], range(len(str(len(P))))
    counts: list[Mark] = []
    for name, colour, group, left in (
        ("right", c.SOFTMAX, correct, 0.005),
        ("wrong", c.BROKEN, ~correct, 0.025),
    ):
        for k, count in enumerate(np.histogram(confidence[group], 20, (0, 1))[0]):
            x = k / 20 + left
            if count:
                counts.append(box((x, x + 0.02), (-1, np.log10(count)), colour, name=name))
    return Explorer(
        about="Right and wrong answers by confidence, and the accuracy above a threshold.",
        controls={"threshold": slider("Threshold", 0, 0, 1, 0.01)},
        panels=[
            Panel(
                (0, 1),
                (-0.15, np.log10(len(P)) + 0.1),
                x="confidence",
                y="images",
                yticks={k: f"{10**k:,}" for k in powers},
                fixed=counts,
            ),
            Panel(
                (0, 1.03),
                (accuracies.min() - 0.04, 1.01),
                x="share answered",
                y="accuracy of the answers",
            ),
        ],
        draw=partial(_at_threshold, confidence, correct, shares, accuracies),
        cases={f"Threshold {enough:.2f}": {"threshold": enough}},
    )


def _at_threshold(
    confidence: np.ndarray,
    correct: np.ndarray,
    shares: np.ndarray,
    accuracies: np.ndarray,
    threshold: float,
) -> Frame:
    kept = confidence >= threshold
    passed = shares >= kept.mean()
    marks: list[Mark] = [Line(shares[passed], accuracies[passed], c.SOFTMAX)]
    said = "no answers"
    if kept.any():
        marks.append(Dots(kept.mean(), correct[kept].mean()))
        said = f"{kept.mean():.1%} answered, {correct[kept].mean():.1%} right"
    declined = box((0, threshold), (-1, 12), c.GREY, 0.35)
    return Frame([[declined], [*marks, note(said, y=0.07)]], f"{said.capitalize()}.")
