"""A file as people save it reads like a clean one, or the error names the cause."""

import pandas as pd
import pytest

from skpointmachine.io import read_signals

SIGNALS = [[0.5, 3.25, 2.0], [0.25, 4.5]]
CLEAN = {
    "cell": "id|label|curve\na|ok|0.5 3.25 2\nb|worn|0.25 4.5\n",
    "long": "id|t|label|current\na|0|ok|0.5\na|1|ok|3.25\na|2|ok|2\nb|0|worn|0.25\nb|1|worn|4.5\n",
    "rows": "id|label|s1|s2|s3\na|ok|0.5|3.25|2\nb|worn|0.25|4.5|\n",
    "headerless": "ok|0.5|3.25|2\nworn|0.25|4.5|NaN\n",
}
SPELLINGS = {
    "commas": lambda text: text.replace("|", ","),
    "tabs": lambda text: text.replace("|", "\t"),
    "decimal commas": lambda text: text.replace("|", ";").replace(".", ","),
    "spaced": lambda text: text.replace("|", ", "),
    "byte-order mark": lambda text: "\ufeff" + text,
    "windows": lambda text: text.replace("\n", "\r\n"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n  \n||\n"),
    "title": lambda text: "Throws, north yard\nRows|2\n\n" + text,
    "ragged": lambda text: text.replace("|\n", "\n").replace("|NaN", ""),
    "empty last column": lambda text: text.replace("\n", "|\n"),
    "capitals": lambda text: text.replace("id|", "ID |").replace("label", "LABEL"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "export.CSV"


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("layout", CLEAN)
def test_spelling_does_not_change_the_result(path, layout, spelling):
    path.write_bytes(SPELLINGS[spelling](CLEAN[layout]).encode())
    result = read_signals(path)
    assert [signal.tolist() for signal in result.signals] == SIGNALS
    assert result.table["label"].tolist() == ["ok", "worn"]


def test_units_below_the_header_are_skipped(path):
    path.write_text("time,current\ns,A\n0,1.5\n1,2.5\n")
    assert read_signals(path).signals[0].tolist() == [1.5, 2.5]


def test_a_lone_column_may_have_decimal_commas(path):
    path.write_text("current\n1,5\n2,25\n3\n")
    assert read_signals(path).signals[0].tolist() == [1.5, 2.25, 3]


def test_a_comma_that_may_mark_thousands_is_asked_about(path):
    path.write_text("t;power\n0;1,250\n1;2,500\n")
    with pytest.raises(ValueError, match=r"'1,250'.*decimal="):
        read_signals(path)
    assert read_signals(path, decimal=",").signals[0].tolist() == [1.25, 2.5]


def test_an_encoding_other_than_utf8_is_named(path):
    path.write_bytes("道岔名称,曲线\n一号,1 2 3\n".encode("gbk"))
    with pytest.raises(ValueError, match="encoding="):
        read_signals(path)
    assert read_signals(path, encoding="gbk").table["machine"][0] == "一号"


def test_labels_in_another_case_are_one_label(path):
    path.write_text("label,curve\nOK,1 2 3\nok,1 2 4\nok ,1 2 5\nNA,1 2 6\n")
    assert read_signals(path).table["label"].tolist() == ["ok", "ok", "ok", "NA"]


@pytest.mark.parametrize(
    "date",
    [
        "2024-02-13 14:05",
        "2024/2/13 14:05:00",
        "2024年2月13日 14:05",
        "13.02.24 14:05",
        "13/02/2024 14:05",
        "2/13/2024 2:05 PM",
        "13 Feb 2024 14:05",
        "2024-02-13T15:05:00+01:00",
        "1707833100",
        "45335.586806",
    ],
)
def test_dates_in_any_spelling(path, date):
    path.write_text(f"time,curve\n{date},1 2 3\n", encoding="utf-8")
    assert read_signals(path).table["time"][0] == pd.Timestamp("2024-02-13 14:05")


def test_a_date_and_a_time_of_day_are_joined(path):
    path.write_text("Date,Time,curve\n01/02/2024,14:05:00,1 2 3\n")
    with pytest.raises(ValueError, match=r"01/02/2024.*dayfirst="):
        read_signals(path)
    assert read_signals(path, dayfirst=True).table["time"][0] == pd.Timestamp("2024-02-01 14:05")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no data"), ("id,curve\n", "no rows"), ('id,curve\na,"1,2,3\nb,4\n', "quote")],
)
def test_a_broken_file_names_the_cause(path, text, cause):
    path.write_text(text)
    with pytest.raises(ValueError, match=f"export.CSV.*{cause}"):
        read_signals(path)
