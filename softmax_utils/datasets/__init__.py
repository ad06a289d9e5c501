"""Data for the lessons: Fashion-MNIST, small sets, and recordings of real models."""

from .fashion_mnist import Dataset, Split, load_fashion_mnist
from .recordings import Recordings, gpt2
from .toys import animal_names, awkward_tables, badly_scanned, clouds, penguins_csv, spiral

__all__ = [
    "Dataset",
    "Recordings",
    "Split",
    "animal_names",
    "awkward_tables",
    "badly_scanned",
    "clouds",
    "gpt2",
    "load_fashion_mnist",
    "penguins_csv",
    "spiral",
]
