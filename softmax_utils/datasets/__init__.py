"""Data for the lessons: Fashion-MNIST, and small sets."""

from .fashion_mnist import Dataset, Split, load_fashion_mnist
from .toys import animal_names, awkward_tables, badly_scanned, clouds, penguins_csv, spiral

__all__ = [
    "Dataset",
    "Split",
    "animal_names",
    "awkward_tables",
    "badly_scanned",
    "clouds",
    "load_fashion_mnist",
    "penguins_csv",
    "spiral",
]
