import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import fft

from skpointmachine.kernels.cosine import invert


@pytest.mark.parametrize("n_rows", [1, 2, 7])
@pytest.mark.parametrize("length", [1, 13, 26, 64, 169, 1009])
def test_agrees_with_scipy(n_rows, length):
    spectra = np.random.default_rng(0).normal(size=(n_rows, length))
    assert_allclose(invert(spectra.copy()), fft.idct(spectra), atol=1e-14)
