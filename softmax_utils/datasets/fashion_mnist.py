"""Fashion-MNIST, split three ways."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from .download import full_set_folder
from .idx import read_pair

SAMPLE_FILE = Path(__file__).with_name("fashion_mnist_sample.npz")
CLASS_NAMES = (
    *("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat"),
    *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
)


class Split(NamedTuple):
    """Images and their labels, as a named tuple: ``X, y = split``.

    Attributes:
        X (numpy.ndarray): One image in each row, as uint8 pixels from 0 to 255. Its shape is
            (N, 784) for images of 28 x 28.
        y (numpy.ndarray): The int64 labels, (N,), from 0 to K - 1.
    """

    X: np.ndarray
    y: np.ndarray


class Dataset(NamedTuple):
    """A named tuple of three :class:`Split` that share no image, and a name for each label.

    Attributes:
        train (Split): The images to fit a model to.
        validation (Split): The images to choose settings with.
        test (Split): The images for the final measurement.
        class_names (tuple[str, ...]): Label k is called ``class_names[k]``.
    """

    train: Split
    validation: Split
    test: Split
    class_names: tuple[str, ...]


def load_fashion_mnist(
    size: Literal["sample", "full"] = "sample", *, folder: str | Path | None = None
) -> Dataset:
    """Load 28 x 28 pictures of clothes in ten classes (Xiao, Rasul and Vollgraf, 2017).

    Args:
        size: ``"sample"`` ships with the package: 7,000 training, 1,500 validation and 1,500 test
            images. ``"full"`` has 54,000, 6,000 and 10,000. It comes from Debian's
            ``dataset-fashion-mnist`` if that is installed, or else is downloaded (30 MB) and
            cached. Validation images are the last tenth of each class in the training files.
        folder: A folder of four MNIST-format files, gzipped or not, to read the full set from. It
            needs ``size="full"``. By default Debian's copy or the cache is used. Another data set
            in that format gets the names of the clothes if it has ten classes, and otherwise
            ``"0"``, ``"1"`` and so on, so use your own names with it.

    Returns:
        A :class:`~softmax_utils.datasets.Dataset` with the three splits and the class names.

    Examples:
        >>> data = load_fashion_mnist()
        >>> data.train.X.shape, data.class_names[9]
        ((7000, 784), 'Ankle boot')
    """
    if size not in ("sample", "full"):
        raise ValueError(f"size must be 'sample' or 'full', but is {size!r}")
    if size == "sample":
        if folder is not None:
            raise ValueError("the sample is built in; to read a folder, pass size='full'")
        with np.load(SAMPLE_FILE) as file:
            train, validation, test = (
                _split(file[f"{name}_X"], file[f"{name}_y"]) for name in Dataset._fields[:3]
            )
        return Dataset(train, validation, test, CLASS_NAMES)

    folder = full_set_folder() if folder is None else Path(folder).expanduser()
    (X, y), (X_test, y_test) = read_pair(folder, "train"), read_pair(folder, "t10k")
    if X.shape[1:] != X_test.shape[1:]:
        raise ValueError(
            f"in {folder}, the train-images are {X.shape[1:]} but the "
            f"t10k-images {X_test.shape[1:]}"
        )
    held_out = np.zeros(len(y), bool)
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        held_out[rows[len(rows) - len(rows) // 10 :]] = True
    classes = int(max(y.max(), y_test.max())) + 1
    return Dataset(
        _split(X[~held_out], y[~held_out]),
        _split(X[held_out], y[held_out]),
        _split(X_test.copy(), y_test),
        CLASS_NAMES if classes == len(CLASS_NAMES) else tuple(map(str, range(classes))),
    )


def _split(images: np.ndarray, labels: np.ndarray) -> Split:
    return Split(images.reshape(len(images), np.prod(images.shape[1:])), labels.astype(np.int64))
