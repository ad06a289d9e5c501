import numpy as np
from numpy.typing import ArrayLike

from ...drawing.marks import colours as c
from ...drawing.pictures import style as s
from ...drawing.pictures.picture import Picture
from ...drawing.pictures.wording import pairs


def negative_log(marked: ArrayLike) -> Picture:
    """The graphs of log p and -log p, with the given probabilities marked.

    Args:
        marked: The probabilities to mark, (N,), above 0.
    """
    picture, ax = s.panels("Minus log p is zero at p = 1 and grows without bound towards p = 0.")
    p, points = np.geomspace(0.004, 1, 300), np.asarray(marked)
    s.curves(ax, p, {r"$-\log p_y$": -np.log(p), r"$\log p_y$": np.log(p)}, [c.SOFTMAX, c.GREY])
    s.dots(ax, points, -np.log(points))
    for point in points:
        place = point, -np.log(point)
        ax.annotate(f"{place[1]:.2f}", place, (6, 5), textcoords="offset points")
    ax.axhline(0, color=c.PALE, zorder=0)
    s.label(ax, x="probability of the true class, $p_y$", y="value", xlim=(0, 1.03))
    picture.tell("Marked losses", pairs([f"at {p:.3g}" for p in points], -np.log(points)))
    s.legend(picture)
    return picture


def likelihood(p: np.ndarray, likelihoods: np.ndarray, losses: np.ndarray) -> Picture:
    """A likelihood and the mean loss that goes with it, each with its best point.

    Args:
        p: The candidate probabilities, (N,).
        likelihoods: The likelihood of the data under each, (N,).
        losses: The mean loss under each, (N,). The lowest sets the best point.
    """
    picture, axes = s.panels("The likelihood peaks exactly where the mean loss is lowest.", 2, 2.6)
    for ax, y, name in zip(axes, [likelihoods, losses], ["likelihood", "mean loss"], strict=True):
        ax.plot(p, y, color=c.SOFTMAX, lw=2)
        s.dots(ax, p[losses.argmin()], y[losses.argmin()])
        ax.axvline(p[losses.argmin()], color=c.GREY, ls=":")
        s.label(ax, x='probability given to "mask"', y=name, ylim=(0, None))
    return picture


def entropy_and_divergence(p: np.ndarray, cross_entropy: np.ndarray, entropy: float) -> Picture:
    """Cross-entropy as a fixed floor with a divergence on top.

    Args:
        p: The predicted probabilities of class 0, (N,).
        cross_entropy: The cross-entropy at each, (N,).
        entropy: The entropy of the target, which is the floor.
    """
    picture, ax = s.panels("Cross-entropy is a bowl that touches a flat floor, the entropy.")
    ax.plot(p, cross_entropy, color=c.SOFTMAX, lw=2, label="cross-entropy H$(q, p)$")
    ax.fill_between(
        p, entropy, cross_entropy, color=c.SOFTMAX, alpha=0.25, lw=0, label="KL divergence"
    )
    ax.fill_between(p, 0, entropy, color=c.PALE, lw=0, label="entropy H$(q)$")
    s.label(ax, x="predicted probability $p_0$", y="nats", xlim=(0, 1), ylim=(0, None))
    picture.tell("The entropy", f"{entropy:.3f}")
    s.legend(picture)
    return picture


def epsilon_ceiling(deficit: np.ndarray, exact: np.ndarray, with_epsilon: np.ndarray) -> Picture:
    """The loss computed from scores, and with an epsilon inside the logarithm.

    Args:
        deficit: How far the true class's score trails, (N,).
        exact: The loss from scores at each deficit, (N,).
        with_epsilon: The loss with an epsilon at each deficit, (N,).
    """
    picture, ax = s.panels("The exact loss keeps rising; with an epsilon it goes flat.")
    s.curves(
        ax, deficit, {"from scores": exact, "with an epsilon": with_epsilon}, [c.SOFTMAX, c.BROKEN]
    )
    s.label(ax, x="how far the true class's score trails", y="loss $L$")
    s.legend(picture)
    return picture


def penalty(scale: np.ndarray, data_loss: np.ndarray, penalties: np.ndarray) -> Picture:
    """The two parts of the objective as the weights are scaled up, and the best scale.

    Args:
        scale: The factors that multiply the weights, (N,).
        data_loss: The mean loss at each factor, (N,).
        penalties: The penalty at each factor, (N,).
    """
    picture, ax = s.panels("The mean loss falls, the penalty rises, and their sum has a minimum.")
    total = data_loss + penalties
    lines = {"objective $J$": total, "mean loss": data_loss, "penalty": penalties}
    s.curves(ax, scale, lines, [c.INK, c.SOFTMAX, c.GREY])
    s.dots(ax, scale[total.argmin()], total.min())
    s.label(ax, x="factor that multiplies $W$", y="value", ylim=(0, None))
    s.legend(picture)
    return picture
