"""Each layout gives the right signals, and says so where it cannot."""

import json
from dataclasses import asdict, fields

import numpy as np
import pandas as pd
import pytest

from skpointmachine.io import ReadOptions, read_signals
from skpointmachine.io.options import ReadKeywords

EXPORT = """"moveTime
转动时间",direction,"curveValueList
曲线数值",pointCount,actionCurveType,assetName
2021-12-01 13:50:58,0,"0,350,225",3,1,W1
2021-12-01 13:50:58,0,"0,10,20",3,2,W1
2021-12-01 13:50:58,1,"0,30,40,0",4,2,W2
2021-12-01 13:50:58,1,"0,400,250,0",4,1,W2
2021-12-01 13:50:58,0,"0,350,225",3,1,W1
2021-12-01 13:50:58,0,"0,10,20",3,2,W1
"""
W1, W2 = [[0, 350, 225], [0, 10, 20]], [[0, 400, 250, 0], [0, 30, 40, 0]]


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        path = tmp_path / "export.csv"
        path.write_text(text, encoding="utf-8")
        return read_signals(path, **options)

    return read_text


def values(result):
    return [signal.tolist() for signal in result.signals]


def remembered(result):
    return json.loads(json.dumps(asdict(result.options)))


def test_an_export_with_a_row_per_channel_needs_no_options(read):
    result = read(EXPORT)
    assert values(result) == [W1, W2, W1]
    assert result.channels == ("1", "2")
    assert result.table["machine"].tolist() == ["W1", "W2", "W1"]
    assert result.table["direction"].tolist() == ["0", "1", "0"]
    assert (result.table["time"] == pd.Timestamp("2021-12-01 13:50:58")).all()
    assert result.table["repeat_of"].fillna("").tolist() == ["", "", "1"]
    assert result.table["recording"].is_unique
    assert result.notes == ["1 of 3 signals are exact repeats."]


def test_channels_rows_and_scale_are_picked(read):
    result = read(EXPORT, channels=[2], where={"DIRECTION": 1.0}, scale=0.5)
    assert values(result) == [[0, 15, 20, 0]]
    assert result.n_filtered == 4


def test_remembered_options_read_a_single_throw_without_descriptions(read):
    first = read(EXPORT, label_column="direction")
    assert ReadOptions(**remembered(first)) == first.options
    later = read('curveValueList,actionCurveType\n"4,5,6",2\n"1,2,3",1\n', **remembered(first))
    assert values(later) == [[[1, 2, 3], [4, 5, 6]]]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("0,400,250,0", "0,,250,0", "channel 1: sample 2 is blank or NaN"),
        ("0,400,250,0", "0,inf,250,0", "sample 2 is 'inf'"),
        ("0,400,250,0", "0,4OO,250,0", "sample 2 is '4OO'"),
        ("0,400,250,0", "0,400,250", "3 samples, but pointCount says 4"),
        ('"0,400,250,0",4', '"0,400,250",3', "channels differ in length"),
        ("4,1,W2", "4,1,W2,extra", "more fields"),
        ('2021-12-01 13:50:58,1,"0,400,250,0",4,1,W2\n', "", "lacks channel '1'"),
    ],
)
def test_a_bad_throw_keeps_its_row(read, old, new, problem):
    result = read(EXPORT.replace(old, new), on_error="keep")
    assert values(result) == [W1, [], W1]
    assert problem in result.table["problem"][1]
    with pytest.raises(ValueError, match=r"1 of 3 signals .*export.csv, row 4"):
        read(EXPORT.replace(old, new))


def test_the_error_lists_ten_places_and_counts_the_rest(read):
    with pytest.raises(ValueError, match=r"row 11: sample 4 is 'x'[^;]*; and 5 more$"):
        read("curve\n" + '"1,2,3,x"\n' * 15)


def test_an_unfamiliar_channel_column_is_asked_for(read):
    text = EXPORT.replace("actionCurveType", "wire")
    with pytest.raises(ValueError, match=r"'wire'.*channel_column="):
        read(text)
    assert values(read(text, channel_column="wire")) == [W1, W2, W1]


def test_an_id_that_numbers_rows_does_not_split_throws(read):
    text = "id,machine,time,phase,curve\n1,W1,2024-01-01,A,1 2 3\n2,W1,2024-01-01,B,4 5 6\n"
    assert values(read(text)) == [[[1, 2, 3], [4, 5, 6]]]


def test_a_long_table_may_be_in_any_order():
    frame = pd.DataFrame(
        {
            "cycle": ["a"] * 3 + ["b"] * 4,
            "time": [0, 0.5, 1, 0, 0.5, 1, 10],
            "current": [1.0, 2, 3, 4, 5, 6, 7],
            "label": ["ok"] * 3 + ["worn"] * 4,
        }
    )
    result = read_signals(frame.iloc[[6, 2, 3, 0, 5, 1, 4]])
    assert values(result) == [[4, 5, 6, 7], [1, 2, 3]]
    assert result.table[["id", "label"]].to_numpy().tolist() == [["b", "worn"], ["a", "ok"]]
    assert result.table["time"].isna().all()
    assert result.sampling_rate is None


@pytest.mark.parametrize(
    "ticks",
    [
        ["2024-03-01 10:00:09.5", "2024-03-01 10:00:10", "2024-03-01 10:00:09"],
        ["10:00:09.5", "10:00:10", "10:00:09"],
        ["1709287209500", "1709287210000", "1709287209000"],
    ],
)
def test_samples_are_ordered_by_any_kind_of_time(read, ticks):
    rows = [f"a,{tick},{value}" for tick, value in zip(ticks, [2, 3, 1], strict=True)]
    assert values(read("\n".join(["id,timestamp,current", *rows]))) == [[1, 2, 3]]


def test_a_long_table_names_its_candidates(read):
    text = "run,group,time,set_point,current\n1,1,0,9,1\n1,1,1,8,2\n1,2,0,9,3\n1,2,1,8,4\n"
    with pytest.raises(ValueError, match=r"'run', 'group'.*id_column="):
        read(text)
    with pytest.raises(ValueError, match=r"of 'set_point', 'current'\..*channels="):
        read(text, id_column="group")
    with pytest.raises(ValueError, match="rows 2 and 4 have the same time"):
        read(text, id_column="run", channels="current")
    result = read(text, id_column=["run", "group"], channels="Current")
    assert values(result) == [[1, 2], [3, 4]]
    assert result.table["id"].tolist() == ["1/1", "1/2"]
    assert "set_point" not in result.table


@pytest.mark.parametrize("header", ["id,t,current", "id,sample,current"])
def test_a_signal_exported_twice_is_not_merged(read, header):
    result = read(header + "\na,0,5\na,1,6" * 2)
    assert values(result) == [[5, 6], [5, 6]]
    assert result.table["id"].tolist() == ["a", "a#2"]


def test_a_long_table_may_have_a_channel_column(read):
    text = "id,t,phase,value\n007,0,A,1\n007,0,B,3\n007,1,A,2\n007,1,B,4\n"
    result = read(text)
    assert values(result) == [[[1, 2], [3, 4]]]
    assert (result.table["id"][0], result.channels) == ("007", ("A", "B"))


@pytest.mark.parametrize("cell", ["", "broken", "2\x005"])
def test_a_bad_sample_of_a_long_table_is_placed(read, cell):
    result = read(f"id,t,i\na,0,1\n\na,1,{cell}\na,2,3\nb,0,4\nb,1,5\n", on_error="keep")
    assert values(result) == [[], [4, 5]]
    assert "sample 2 (row 4)" in result.table["problem"][0]


def test_rows_without_a_header_have_their_label_first(read):
    first = read("0\t0.5\t1.5\tNaN\n1\t2.5\t3.5\t4.5\n1\t5.5\t6.5\n")
    assert values(first) == [[0.5, 1.5], [2.5, 3.5, 4.5], [5.5, 6.5]]
    assert first.table["label"].tolist() == ["0", "1", "1"]
    assert values(read("1\t7.5\t8.5\n", **remembered(first))) == [[7.5, 8.5]]
    assert values(read("6.5\t7.5\t8.5\n", **remembered(first))) == [[6.5, 7.5, 8.5]]


def test_a_first_column_that_may_be_a_sample_is_asked_about(read):
    text = "0,3.5,2.5\n0,4.5,2.25\n"
    with pytest.raises(ValueError, match="label_column=1"):
        read(text)
    assert values(read(text, label_column="")) == [[0, 3.5, 2.5], [0, 4.5, 2.25]]
    assert values(read(text, label_column="1")) == [[3.5, 2.5], [4.5, 2.25]]


@pytest.mark.parametrize("columns", [[0, 1, 2, 3, 4], ["s1", "s2", "s3", "s10", "s11"]])
@pytest.mark.parametrize("index", [True, False])
def test_an_index_or_a_numbered_header_is_not_samples(read, columns, index):
    signals = np.random.default_rng(0).normal(size=(4, 5)).round(6)
    frame = pd.DataFrame(signals, columns=columns)
    assert values(read(frame.to_csv(index=index))) == signals.tolist()
    assert values(read_signals(frame)) == signals.tolist()
    described = frame.assign(label=[0, 1, 0, 1], load=20)
    assert values(read(described.to_csv(index=index))) == signals.tolist()


def test_numbered_columns_may_hold_several_channels(read):
    text = "id,A1,A2,A3,B1,B2,B3\nx,1,2,3,4,5,6\n"
    with pytest.raises(ValueError, match="channels="):
        read(text)
    assert values(read(text, channels=["B", "A"])) == [[[4, 5, 6], [1, 2, 3]]]


def test_one_long_row_does_not_pad_the_others(read):
    result = read("ok,1.5,2.5\n" * 2000 + "ok" + ",0.5" * 200_000, layout="rows")
    assert [len(signal) for signal in result.signals[-2:]] == [2, 200_000]


def test_windows_share_their_recording(read):
    result = read("time,accel\n" + "".join(f"{at},{at * at}\n" for at in range(8)), window=3, hop=2)
    assert values(result) == [[0, 1, 4], [4, 9, 16], [16, 25, 36]]
    assert result.table["id"].tolist() == ["export:1", "export:2", "export:3"]
    assert set(result.table["recording"]) == {"export"}
    assert "1 sample(s)" in result.notes[0]
    with pytest.raises(ValueError, match="2 samples, fewer than window=3"):
        read("accel\n1\n2\n", window=3)


def test_a_recording_never_runs_two_machines_together(read):
    with pytest.raises(ValueError, match="id_column="):
        read("lot,current\na,1\na,2\nb,3\nb,4\n")


def test_a_dataframe_is_left_alone():
    frame = pd.DataFrame({"place": ["Leeds"], "curve": [np.array([1.0, 2.0, np.nan])]})
    result = read_signals(frame, scale=2)
    assert values(result) == [[2, 4]]
    assert result.table["place#2"][0] == "Leeds"
    assert frame["curve"][0][:2].tolist() == [1, 2]


@pytest.mark.parametrize(
    "options",
    [
        {"layout": "wide"},
        {"window": 0},
        {"hop": 2},
        {"scale": 0},
        {"decimal": ";"},
        {"encoding": "klingon"},
        {"on_error": "skip"},
        {"label_column": "absent"},
        {"channels": ["9"]},
        {"where": {"direction": 7}},
    ],
)
def test_a_bad_option_is_named(read, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}="):
        read(EXPORT, **options)


def test_the_keywords_are_the_fields_of_the_options():
    assert list(ReadKeywords.__annotations__) == [field.name for field in fields(ReadOptions)]


def test_rows_may_be_channels_of_one_throw(read):
    result = read("id,phase,s1,s2,s3\nx,A,1,2,3\nx,B,4,5,6\n", layout="rows")
    assert (values(result), result.channels) == ([[[1, 2, 3], [4, 5, 6]]], ("A", "B"))


def test_samples_may_share_the_time_of_a_coarse_clock(read):
    rows = [f"a,2024-03-01 10:00:0{at // 6},{at}" for at in range(9)]
    assert values(read("\n".join(["id,time,current", *rows]))) == [list(range(9))]


def test_a_stray_channel_spoils_no_other_throw(read):
    result = read(EXPORT + '2021-12-02 08:00:00,0,"1,2,3",3,9,W3\n', on_error="keep")
    assert values(result) == [W1, W2, W1, []]
    assert "channel '9'" in result.notes[0]


def test_a_row_of_totals_is_not_a_signal(read):
    with pytest.raises(ValueError, match="row 4: a summary"):
        read("id,s1,s2,s3\na,1,2,4\nb,4,5,7\nTotal,5,7,11\n")
