import gc
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from skpointmachine import LocallyConnectedAutoencoder, SegmentBlender
from skpointmachine._networks import engines
from skpointmachine._networks.architectures import DenseAutoencoder, RecurrentAutoencoder

FIT = """
    import skpointmachine as spm
    X, _ = spm.datasets.make_current_curves(20, 0, random_state=0)
    try:
        for method in ("weighted-ii", "gru-40"):
            spm.make_current_detector(method).set_params(encode__max_epochs=1).fit(X).predict(X)
    except RuntimeError as error:
        print(error)
    import keras
    print(keras.backend.backend())
"""


@pytest.mark.parametrize(
    ("network", "shape"),
    [(DenseAutoencoder(6, 3, "relu", 1e-2, 1e-2), (6,)), (RecurrentAutoencoder(2, 3, 2), (4, 2))],
)
def test_the_compiled_loop_takes_the_steps_that_keras_takes(network, shape):
    rng = np.random.default_rng(0)
    batches, weights = rng.random((5, 8, *shape), np.float32), network.initial_weights(rng)
    compiled = engines.start_engine(network, "squared", 0.01, weights)
    plain = engines.PortableEngine(network, "squared", 0.01, weights)
    for engine in (compiled, plain):
        engine.step(batches, batches, 4)
    for ours, theirs in zip(compiled.weights(), plain.weights(), strict=True):
        assert_allclose(ours, theirs, atol=1e-5)
    assert np.abs(compiled.weights()[0] - weights[0]).max() > 0.01


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_two_hundred_fits_leave_memory_flat(curves):
    def megabytes_after(n_fits):
        for seed in range(n_fits):
            segments = SegmentBlender().transform(curves[0][seed:][:150])
            LocallyConnectedAutoencoder(max_epochs=2, random_state=seed).fit(segments)
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[1]) / 256

    warm = megabytes_after(20)
    assert megabytes_after(200) - warm < 20


def test_a_chosen_backend_is_respected(python):
    assert python(FIT, KERAS_BACKEND="numpy").endswith("set KERAS_BACKEND=jax.\nnumpy")


@pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")
def test_training_on_pytorch(python):
    assert python(FIT, KERAS_BACKEND="torch") == "torch"


@pytest.mark.parametrize(("configured", "used"), [("numpy", "numpy"), ("not_installed", "jax")])
def test_the_configuration_file_counts_if_its_backend_exists(python, tmp_path, configured, used):
    (tmp_path / "keras.json").write_text(f'{{"backend": "{configured}"}}')
    code = "from skpointmachine._networks.backend import *; print(import_keras().backend.backend())"
    assert python(code, KERAS_HOME=str(tmp_path)) == used
