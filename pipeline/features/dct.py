"""The low frequencies of 8 x 8 discrete cosine transforms in YBR, after Carneiro and Vasconcelos (2005)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image
from scipy.fft import dct

WINDOW = 8
KEPT = 21  # of each channel's 64 coefficients: the first six diagonals

_COSINES = dct(np.eye(WINDOW), norm="ortho", axis=0)
_LOWEST = np.argsort(np.indices((WINDOW, WINDOW)).sum(axis=0).ravel(), kind="stable")[:KEPT]
_BASIS = np.kron(_COSINES, _COSINES)[_LOWEST].T.astype(np.float32)


def dct_windows(picture: Image.Image, step: int) -> NDArray[np.float32]:
    """By row and column, for windows `step` pixels apart: the coefficients of Y, then of B, then of R."""
    channels = np.asarray(picture.convert("YCbCr"), np.float32) - 128
    windows = sliding_window_view(channels, (WINDOW, WINDOW), axis=(0, 1))[::step, ::step]
    return (windows.reshape(-1, WINDOW**2) @ _BASIS).reshape(*windows.shape[:2], -1)
