import numpy as np
import pandas as pd
import pytest

from skpointmachine import ThrowQuantities
from skpointmachine.datasets import make_fleet


def measured(**options):
    X, table, log = make_fleet(1, 60, random_state=0, **options)
    quantities = ThrowQuantities().set_output(transform="pandas").fit_transform(X)
    return table.join(quantities), log


@pytest.mark.parametrize(
    ("kind", "quantity"),
    [
        ("dry-slides", "moving_current"),
        ("weak-motor", "throw_time"),
        ("stiff-lock", "locking_current"),
        ("worn-gear", "roughness"),
        ("bad-contact", "phase_imbalance"),
    ],
)
def test_wear_raises_its_quantity_until_the_repair(kind, quantity):
    table, log = measured(events={"P01": (kind, 20)}, wear_days=30)
    assert list(log.time) == [pd.Timestamp("2025-02-25")]
    means = table.groupby(table.time.dt.day_of_year - 6)[quantity].mean()
    assert means.loc[46:49].mean() > 1.04 * max(means.loc[:19].mean(), means.loc[50:].mean())


def test_the_cold_raises_the_current():
    table, _ = measured(noise=0)
    one_way = table[table.direction == "normal to reverse"]
    assert one_way.moving_current.corr(one_way.temperature) < -0.8


def test_a_seed_repeats_and_an_unknown_event_is_refused():
    np.testing.assert_array_equal(*(make_fleet(2, 3, random_state=1)[0] for _ in range(2)))
    with pytest.raises(ValueError, match="event of P01"):
        make_fleet(2, 3, events={"P01": ("rust", 1)})
