"""The low frequencies of 8 x 8 discrete cosine transforms in YBR, after Carneiro and Vasconcelos (2005)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image
from scipy.fft import dct

WINDOW = 8
COEFFICIENTS_PER_CHANNEL = 21  # the first six diagonals of the 64

_COSINES = dct(np.eye(WINDOW), norm="ortho", axis=0)
_LOWEST_FREQUENCIES = np.argsort(np.indices((WINDOW, WINDOW)).sum(axis=0).ravel(), kind="stable")[
    :COEFFICIENTS_PER_CHANNEL
]
_BASIS = np.kron(_COSINES, _COSINES)[_LOWEST_FREQUENCIES].T.astype(np.float32)


def dct_windows(image: Image.Image, step: int) -> NDArray[np.float32]:
    """Returns the coefficients of Y, then B, then R, for windows `step` pixels apart, by row and column."""
    channels = np.asarray(image.convert("YCbCr"), np.float32) - 128
    windows = sliding_window_view(channels, (WINDOW, WINDOW), axis=(0, 1))[::step, ::step]
    return (windows.reshape(-1, WINDOW**2) @ _BASIS).reshape(*windows.shape[:2], -1)
