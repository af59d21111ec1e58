"""Each view shows what it is meant to show, and nothing that it should not."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from skpointmachine.kernels.vibration_features import MIN_LENGTH, VIEWS, WIDTHS
from skpointmachine.vibration.features import VibrationFeatures

EVERYTHING = VibrationFeatures(views=list(VIEWS), sensor_symptoms=True)


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=shape)


def view(name: str, signal: np.ndarray) -> np.ndarray:
    return VibrationFeatures(views=[name]).transform([signal])[0]


def with_burst(start: int, frequency: float = 0.5) -> np.ndarray:
    signal = noise(6200)
    signal[start : start + 100] += 30 * np.hanning(100) * np.sin(np.pi * frequency * np.arange(100))
    return signal


def knocks(times: np.ndarray) -> np.ndarray:
    force = np.bincount(times.astype(int), minlength=8192)
    ringing = np.exp(-np.arange(60) / 10) * np.sin(np.arange(60))
    return 20 * np.convolve(force, ringing)[:8192] + noise(8192)


def test_a_tone_lands_in_its_band() -> None:
    tone = np.sin(np.pi * (20.5 / 32) ** 2 * np.arange(4096))
    assert view("spectrum", tone).argmax() == 20


def test_white_noise_has_its_variance_in_every_band_and_a_kurtosis_of_two() -> None:
    signal = 3 * noise(200_000)
    assert_allclose(np.exp(view("spectrum", signal)), 9, rtol=0.25)
    # The last band is real, not complex, and so has a kurtosis of 3.
    assert_allclose(np.exp(view("impacts", signal)), [2] * 31 + [3], rtol=0.1)


def test_a_burst_shows_in_its_band_but_hardly_in_the_background() -> None:
    burst = with_burst(3000, frequency=0.25)
    assert abs(view("impacts", burst).argmax() - 7) <= 1
    assert (view("spectrum", burst) - view("spectrum", noise(6200))).max() > 3
    assert_allclose(view("background", burst), view("background", noise(6200)), atol=0.2)


def test_the_profile_tells_when_and_the_levels_do_not() -> None:
    early, late = with_burst(1050), with_burst(5050)
    assert view("profile", early)[:-1].argmax() == 5
    assert view("profile", late)[:-1].argmax() == 25
    assert_allclose(view("levels", early), view("levels", late), atol=0.3)
    assert view("levels", early)[-1] > view("levels", noise(6200))[-1] + 3


def test_the_duration_is_visible() -> None:
    assert np.exp(view("profile", noise(1237))[-1]) == pytest.approx(1237)


@pytest.mark.parametrize("band", [6, 15, 24])
def test_the_rhythm_finds_the_rate_of_modulation(band: int) -> None:
    rate = 64 ** ((band + 0.5) / 32) / 512
    signal = noise(20_000) * (1 + 0.6 * np.sin(np.pi * rate * np.arange(20_000)))
    assert view("rhythm", signal).argmax() == band


def test_a_tone_shows_in_the_tones_and_hardly_in_the_resonances() -> None:
    whining = noise(4096) + np.sin(2 * np.pi * 840 / 4096 * np.arange(4096))
    assert view("tones", whining).argmax() == 20
    assert_allclose(view("resonances", whining), view("resonances", noise(4096)), atol=0.2)


@pytest.mark.parametrize("period", [70, 111.3, 200])
def test_the_orders_of_knocks_stay_when_the_speed_changes(period: float) -> None:
    orders = view("orders", knocks(np.arange(0, 8192, period)))
    assert set(np.argsort(orders)[-2:]) <= {9, 19, 29}


def test_regular_knocks_differ_from_as_many_at_random() -> None:
    regular = knocks(np.arange(0, 8192, 128))
    scattered = knocks(np.random.default_rng(1).uniform(0, 8192, 64))
    assert view("regularity", regular)[-1] > 2 * view("regularity", scattered)[-1]


def test_the_decay_tells_ringing_down_from_swelling() -> None:
    ringing = knocks(np.arange(0, 8192, 128))
    forwards, backwards = view("decay", ringing), view("decay", ringing[::-1])
    assert_allclose(forwards, backwards * np.repeat([1, -1], 16), atol=1e-6)
    assert forwards[16:].max() > 0.3


@pytest.mark.parametrize("name", VIEWS)
def test_an_offset_changes_nothing_and_a_unit_only_shifts_levels(name: str) -> None:
    signal = with_burst(700)[:2003]
    has_level = ("spectrum", "resonances", "background", "levels", "profile")
    shift = np.full(WIDTHS[name], 2 * np.log(1e-6) if name in has_level else 0.0)
    if name == "profile":
        shift[-1] = 0
    assert_allclose(view(name, signal + 1e4), view(name, signal), atol=1e-7)
    assert_allclose(view(name, 1e-6 * signal), view(name, signal) + shift, atol=1e-7)


def test_batch_padding_and_other_channels_change_nothing() -> None:
    padded = noise(2, 2, 900)
    padded[1, :, 701:] = np.nan
    features = VibrationFeatures(n_jobs=2).fit_transform(padded)
    alone = VibrationFeatures().fit_transform(padded[1, :, :701])
    assert_array_equal(features[1], alone.ravel())


def test_names_follow_the_columns() -> None:
    signals = noise(1, 2, 500)
    transformer = VibrationFeatures(views=["rhythm", "profile"], sensor_symptoms=True).fit(signals)
    names = transformer.get_feature_names_out()
    named = dict(zip(names, transformer.transform(signals)[0], strict=True))
    assert named["channel1_rhythm3"] == view("rhythm", signals[0, 1])[3]
    assert named["channel0_profile31"] == pytest.approx(np.log(500))
    assert named["channel1_short"] == pytest.approx(-100 * np.log(500) / np.log(3))


def test_flat_signals_give_the_same_finite_features() -> None:
    features = EVERYTHING.fit_transform([np.zeros(777), np.full(777, 0.1)])
    assert np.isfinite(features).all()
    assert_array_equal(features[0], features[1])


def test_a_short_signal_is_told_how_long_to_be() -> None:
    assert np.isfinite(EVERYTHING.fit_transform([noise(MIN_LENGTH)])).all()
    with pytest.raises(ValueError, match=f"row 1 .* at least {MIN_LENGTH}"):
        VibrationFeatures().fit([noise(100), noise(MIN_LENGTH - 1)])


@pytest.mark.parametrize("views", [[], "rhythm", ["colour"], ["rhythm", "rhythm"]])
def test_bad_views_are_refused(views: list[str]) -> None:
    with pytest.raises(ValueError, match="views must"):
        VibrationFeatures(views=views).fit([noise(100)])
