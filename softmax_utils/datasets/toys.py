"""Small data sets: labelled points in the plane, tables, and a list of words."""

from pathlib import Path

import numpy as np


def clouds(
    per_class: int = 30, spread: float = 0.6, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Three round clouds at the corners of a triangle.

    Args:
        per_class: The number of points in each cloud.
        spread: The standard deviation of each coordinate. The centres lie 2 from the origin.
        seed: Fixes the points.

    Returns:
        ``(X, y)``. X has float64 points, (N, 2), and y their integer labels 0, 1 and 2, (N,), in
        order of class. N is ``3 * per_class``.
    """
    y = np.repeat(np.arange(3), per_class)
    centres = 2 * _direction(np.radians(90 + 120 * y))
    return centres + np.random.default_rng(seed).normal(0, spread, centres.shape), y


def spiral(
    per_class: int = 100, spread: float = 0.15, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Three arms that wind around each other.

    Args:
        per_class: The number of points in each arm.
        spread: The standard deviation of the noise in each point's angle, in radians.
        seed: Fixes that noise.

    Returns:
        ``(X, y)``. X has float64 points, (N, 2), and y their integer labels 0, 1 and 2, (N,), in
        order of class. N is ``3 * per_class``.
    """
    y = np.repeat(np.arange(3), per_class)
    radius = np.tile(np.linspace(0.3, 3.5, per_class), 3)
    angle = (
        1.5 * radius + np.radians(120 * y) + np.random.default_rng(seed).normal(0, spread, len(y))
    )
    return radius[:, None] * _direction(angle), y


def awkward_tables(rows: int = 4000, seed: int = 0) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Four tables that trouble gradient descent.

    Each label is the class with the highest linear score, most often after some noise is added.

    Args:
        rows: N, the number of rows in each table.
        seed: Fixes the tables.

    Returns:
        ``(X, y)`` by name, in a dict. X is float64, (N, 5), and y has integer labels from 0 to 2,
        (N,). In ``"units"`` the columns' scales run from 1,000 to 0.001. In ``"rare"`` two classes
        are rare. In ``"copies"`` the columns are almost equal. In ``"clean"`` there is no noise.
    """
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(rows, 5))
    W, noise = rng.normal(0, 1.5, (5, 3)), rng.gumbel(size=(rows, 3))
    y = (Z @ W + noise).argmax(axis=1)
    return {
        "units": (Z * [1000, 100, 1, 0.01, 0.001], y),
        "rare": (Z, (Z @ W / 4 + noise - [0, 6, 6]).argmax(axis=1)),
        "copies": (rng.normal(size=(rows, 1)) + Z / 50, y),
        "clean": (Z, (Z @ W).argmax(axis=1)),
    }


def animal_names() -> list[str]:
    """A few hundred English names of animals, in the letters a to z."""
    return Path(__file__).with_name("animals.txt").read_text(encoding="utf-8").split()


def _direction(angle: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def penguins_csv() -> Path:
    """The CSV file of the Palmer penguins: 344 birds of three species, with text and gaps.

    Collected by Kristen Gorman and the Palmer Station Long Term Ecological Research programme, and
    packaged by Allison Horst, Alison Hill and Kristen Gorman. In the public domain, under CC0.
    """
    return Path(__file__).with_name("penguins.csv")


def badly_scanned(X: np.ndarray, seed: int = 0) -> np.ndarray:
    """Images as a faulty scanner would give them.

    Each is faded by an amount of its own. Half of them become negatives and, independently, a
    quarter are turned upside down.

    Args:
        X: Images, (N, pixels), with pixels from 0 to 255.
        seed: Fixes which image gets which faults.

    Returns:
        A new uint8 array of the same shape.
    """
    rng, N = np.random.default_rng(seed), len(X)
    X = np.where(rng.random((N, 1)) < 0.5, 255.0 - X, X)
    X = np.where(rng.random((N, 1)) < 0.25, X[:, ::-1], X)
    contrast = rng.uniform(0.3, 1, (N, 1))
    return (contrast * X + rng.uniform(0, 255 * (1 - contrast))).round().astype(np.uint8)
