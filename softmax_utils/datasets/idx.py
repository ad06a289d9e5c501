"""Read a folder of images and labels in MNIST's IDX format."""

import gzip
import zlib
from math import prod
from pathlib import Path

import numpy as np

UNSIGNED_BYTES = b"\x00\x00\x08"


def read_pair(folder: Path, prefix: str) -> tuple[np.ndarray, np.ndarray]:
    """The images (N, height, width) and labels (N,) of the "train" or the "t10k" files."""
    image_file, label_file = _find(folder, prefix, "images", 3), _find(folder, prefix, "labels", 1)
    images, labels = _read(image_file, rank=3), _read(label_file, rank=1)
    if len(images) != len(labels):
        raise ValueError(
            f"{image_file} has {len(images)} images, but {label_file} has {len(labels)} labels"
        )
    return images, labels


def _find(folder: Path, prefix: str, kind: str, rank: int) -> Path:
    # Unpacking tools turn the dash before "idx" into a dot, and EMNIST adds to the names.
    for part in [prefix, "test"] if prefix == "t10k" else [prefix]:
        for pattern in [
            f"{part}-{kind}[-.]idx{rank}-ubyte",
            f"[!.]*-{part}-{kind}-idx{rank}-ubyte",
        ]:
            for ending in ["", ".gz"]:
                found = sorted(path for path in folder.glob(pattern + ending) if path.is_file())
                if len(found) > 1:
                    raise ValueError(f"{folder} holds several data sets: {found[0]}, {found[1]}")
                if found:
                    return found[0]
    raise FileNotFoundError(f"{folder} has no {prefix}-{kind}-idx{rank}-ubyte, gzipped or not")


def _read(path: Path, rank: int) -> np.ndarray:
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):  # browsers unpack some downloads and keep the name
        try:
            content = gzip.decompress(content)
        except (EOFError, OSError, zlib.error) as error:
            raise ValueError(f"{path} is truncated or damaged: {error}") from None
    header = 4 + 4 * rank
    if len(content) < header or content[:4] != UNSIGNED_BYTES + bytes([rank]):
        raise ValueError(f"{path} is not an IDX file of {'labels' if rank == 1 else 'images'}")
    shape = np.frombuffer(content, ">u4", rank, offset=4).tolist()
    if not prod(shape):
        raise ValueError(f"{path} is empty: its header gives the shape {tuple(shape)}")
    if len(content) - header != prod(shape):
        raise ValueError(
            f"{path} is truncated or damaged: its header promises {prod(shape)} bytes, "
            f"but {len(content) - header} follow"
        )
    return np.frombuffer(content, np.uint8, offset=header).reshape(shape)
