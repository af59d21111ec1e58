"""What is listed, and what is not."""

import re

import numpy as np
import pandas as pd
import pytest

from skpointmachine import FleetMonitor
from skpointmachine.datasets.fleet import WEAR

LISTED = ["watch", "act"]


def row_of(monitor, machine, **options):
    return monitor.worklist(**options).set_index("machine").loc[machine]


def test_the_worklist_is_ranked_and_speaks_in_sentences(eventful):
    monitor = eventful.feed().mark_maintained(eventful.log.machine, eventful.log.time)
    worklist = monitor.worklist()
    assert list(worklist) == ["machine", "status", "deviation", "since", "reason"]
    assert list(worklist.status) == ["act", "act", "watch", "ok", "ok", "ok", "learning"]
    assert worklist.deviation.is_monotonic_decreasing
    reasons = dict(zip(worklist.machine, worklist.reason, strict=True))
    assert re.fullmatch(r"moving current up 1\d% since \d February, \w+ to \w+", reasons["P01"])
    assert re.match(r"throw time suddenly up \d\d% on 19 February at \d\d:\d\d, ", reasons["P02"])
    assert reasons["P04"] == "silent since 4 February"
    assert re.fullmatch(r"maintained on 19 February, \d of 20 signals learnt", reasons["P05"])


@pytest.mark.parametrize("thermometer", [True, False])
def test_each_kind_of_wear_is_named_early_and_the_seasons_are_not(simulate, thermometer):
    events = {f"P{n:02}": (kind, 160) for n, kind in enumerate(WEAR, start=1)}
    fleet = simulate(12, 190, events=events, throws_per_day=3, n_channels=3)
    monitor = FleetMonitor(channel_names=["U", "V", "W"])
    statuses = fleet.statuses(10, monitor, thermometer).isin(LISTED)
    assert not statuses.loc[:160].any(axis=None)
    assert set(statuses.columns[statuses.iloc[-1]]) == set(events)
    words = [
        "moving current up",
        "throw time up",
        "current at",
        "current at",
        "ripple up",
        "U down",
    ]
    for machine, expected in zip(events, words, strict=True):
        assert expected in row_of(monitor, machine).reason


@pytest.mark.parametrize("thermometer", [True, False])
def test_a_single_machine_is_not_listed_for_summer_but_is_for_wear(simulate, thermometer):
    fleet = simulate(1, 250, events={"P01": ("dry-slides", 200)})
    listed = fleet.statuses(10, thermometer=thermometer).P01.isin(LISTED)
    assert not listed.loc[:200].any()
    assert listed.iloc[-1]


def test_very_slow_wear_is_not_learnt_as_normal(simulate):
    fleet = simulate(1, 330, events={"P01": ("dry-slides", 30)}, wear_days=300)
    found = row_of(fleet.feed(), "P01")
    assert found.status == "act"
    assert 17 <= int(re.search(r"up (\d+)%", found.reason)[1]) <= 23  # the truth is 20


def test_with_a_thermometer_a_whole_fleet_can_wear(simulate):
    fleet = simulate(6, 60, events={f"P0{n}": ("dry-slides", 30) for n in range(1, 7)})
    assert fleet.feed().worklist().status.isin(LISTED).all()


def test_a_warning_does_not_flicker_and_ends_with_the_repair(simulate):
    fleet = simulate(1, 110, events={"P01": ("dry-slides", 20)}, wear_days=80, noise=2)
    statuses = fleet.statuses().P01
    runs = statuses[statuses != statuses.shift()]
    assert list(runs) == ["learning", "ok", "watch", "act", "learning", "ok"]


@pytest.mark.parametrize("position", [0, 3, 100, -1])
def test_one_odd_throw_is_not_a_trend(simulate, position):
    fleet = simulate(1, 30)
    fleet.X[position] *= 1.2
    assert not fleet.statuses().P01.isin(LISTED).any()


def test_a_step_is_found_within_days_and_in_its_own_direction(simulate):
    fleet = simulate(1, 33)
    fleet.X[(fleet.day >= 30) & (fleet.table.direction == "reverse to normal")] *= 1.12
    found = row_of(fleet.feed(), "P01")
    assert found.status in LISTED
    assert found.reason.endswith("reverse to normal")


@pytest.mark.parametrize("fault", ["obstruction", "no-power"])
def test_a_gross_throw_is_act_the_same_day_and_for_five_more(simulate, fault):
    statuses = simulate(1, 30, events={"P01": (fault, 20)}).statuses().P01
    assert list(statuses.index[statuses.isin(LISTED)]) == list(range(20, 26))
    assert statuses[20] == "act"


def test_a_fault_that_no_sound_throw_follows_stays(simulate):
    fleet = simulate(2, 40)
    fleet.X[fleet.rows("P01", 20)[0]] *= 2
    monitor = fleet.feed(np.setdiff1d(np.arange(len(fleet.X)), fleet.rows("P01", 20)[1:]))
    assert row_of(monitor, "P01").status == "act"
    assert "silent since" in row_of(monitor, "P01").reason


def test_a_machine_that_is_dead_from_the_start_is_not_normal():
    times = pd.date_range("2025-01-01", periods=40, freq="6h")
    monitor = FleetMonitor().fit(np.zeros((40, 50)), machines="W1", times=times)
    assert row_of(monitor, "W1").status == "act"
    assert row_of(monitor, "W1").reason == "signal dead on 10 January at 18:00"


def test_limits_follow_each_machines_noise(simulate):
    def deviation(noise):
        fleet = simulate(1, 50, noise=noise)
        fleet.X[fleet.day >= 40] *= 1.04
        return row_of(fleet.feed(), "P01").deviation

    assert deviation(0.5) > 1 > deviation(5)


def test_sensitivity_scales_the_deviation_also_afterwards(simulate):
    monitor = simulate(1, 20).feed()
    before = row_of(monitor, "P01").deviation
    assert row_of(monitor.set_params(sensitivity=0.5), "P01").deviation == pytest.approx(before / 2)
    assert row_of(monitor.set_params(sensitivity=30), "P01").status in LISTED


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ({"throw_time": 3.9}, "throw time 4 s on 3 March, above the limit of 3.9 s"),
        (
            {"moving_current": (2.5, None)},
            "moving current 2.1 A on 3 March, below the limit of 2.5 A",
        ),
        ({"moving_current": 2.1, "throw_time": (4, 5)}, "new on 3 March, 1 of 20 signals learnt"),
    ],
)
def test_fixed_limits_hold_from_the_first_throw(limits, reason):
    monitor = FleetMonitor(limits=limits, sampling_rate=25, unit="A")
    monitor.fit([[0] + [2.1] * 100], machines="W1", times="2025-03-03")
    assert row_of(monitor, "W1").reason == reason


def test_silence_follows_the_machines_habits():
    def status(gap, days_later):
        times = pd.date_range(end="2025-06-01", periods=30, freq=gap)
        monitor = FleetMonitor().fit(np.ones((30, 20)), machines="W1", times=times)
        return row_of(monitor, "W1", now=times[-1] + pd.Timedelta(days=days_later)).status

    assert [status("3h", 2), status("3h", 4), status("7D", 20)] == ["ok", "watch", "ok"]


def test_gaps_in_the_temperatures_do_no_harm(simulate):
    fleet = simulate(6, 200, events={"P01": ("dry-slides", 170)}, throws_per_day=3)
    gaps = (
        (fleet.day // 30 % 3 == 1) | (fleet.table.machine == "P02") | (fleet.table.index % 4 == 0)
    )
    fleet.table.loc[gaps, "temperature"] = np.where(np.arange(gaps.sum()) % 2, np.nan, -999)
    monitor = FleetMonitor()
    listed = fleet.statuses(10, monitor).isin(LISTED)
    assert monitor.n_missing_temperatures_ == gaps.sum()
    assert listed.P01.iloc[-1]
    assert not listed.drop(columns="P01").any(axis=None)


def test_vibration_names_the_band_that_grows_and_ignores_running_in():
    rng, days = np.random.default_rng(0), np.arange(60)
    X = rng.normal(size=(2, 60, 1024)) * (1 + 0.5 * np.exp(-days / 15))[:, None]
    X[0] += (days[:, None] - 40).clip(0) / 15 * np.sin(2 * np.pi * 0.3 * np.arange(1024))
    times = np.tile(np.datetime64("2025-01-01") + days, 2)
    monitor = FleetMonitor("vibration").fit(
        X.reshape(120, -1), machines=np.repeat([7, 8], 60), times=times
    )
    assert "band 10 of 16 up" in row_of(monitor, 7).reason
    assert row_of(monitor, 8).status == "ok"


def test_a_cold_spell_in_part_of_the_fleet_is_not_wear(simulate):
    fleet = simulate(16, 45, noise=0.3)
    fleet.X[(fleet.day >= 37) & (fleet.table.machine <= "P06")] *= 1.026
    trusting = FleetMonitor().partial_fit([], machines=[], times=[])
    trusting.rules_["most_discord"] = 1
    assert fleet.feed(monitor=trusting, thermometer=False).worklist().status.isin(LISTED).any()
    assert not fleet.feed(thermometer=False).worklist().status.isin(LISTED).any()


@pytest.mark.parametrize("n_machines", [2, 6])
def test_a_machine_that_never_showed_more_than_noise_is_listed(simulate, n_machines):
    fleet = simulate(n_machines, 20)
    rows = fleet.rows("P02")
    fleet.X[rows] = np.random.default_rng(0).normal(0, 0.01, fleet.X[rows].shape)
    fleet.X[fleet.rows("P01")] /= 4  # a weak kind of machine
    worklist = fleet.feed().worklist()
    assert list(worklist.machine[worklist.status != "ok"]) == ["P02"]
    assert worklist.status[0] == "act"
    assert "current under 4% of the fleet's since 6 January" in worklist.reason[0]
