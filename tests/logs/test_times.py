"""Times as tools write them, and the damage that spreadsheets do to them."""

import json
from datetime import datetime, timedelta

import pandas as pd
import pyarrow as pa
import pytest
from logs.readings import FIRST, LAST, SAMPLES, families, times

from overwinter.errors import OverwinterError
from overwinter.logs.cases import CaseColumns, read_cases
from overwinter.logs.texts import read_texts
from overwinter.worlds.cycle.schedules.log import Log


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-14t15:05:00z", '="2024-03-14 15:05"', "/Date(1710428700000+0100)/"),
        *("2024-03-14 15.05", "2024-03-14-15.05.00.000000", "14.3.2024 klo 15.05"),
        *("Mar 14 2024  3:05:00:000PM", "14MAR2024:15:05:00", "March 14th 2024, 15:05:00.000"),
        *("15:05 14/03/2024", "14/03/2024 15h05", "2024/3/14 下午3:05", "14/3/2024 3:05 p. m."),
        *("Do., 14. Mrz 2024 um 15:05 Uhr", "14 mars 2024 à 15:05", "14 марта 2024 \u0433., 15:05"),
        *("jueves, 14 de marzo de 2024, 15:05", "14/mrt/24 15:05", "14 marca 2024 15:05"),
        *("2024-03-14 11:05 America/New_York", "14-MAR-24 04.05.00 PM EUROPE/BERLIN"),
        *("2024-03-14T16:05+01:00[Europe/Paris]", "2024-03-14T15:05Z[UTC]", "3/14/24 8:05 AM PT"),
        *("2024-03-14 20:35:00 +0530 IST m=+0.001", "2024-03-14 20:50:00 +0545 +0545"),
        *("14/三月/24 3:05 下午", "14/3月/24 3:05 午後", "3/14/2024 8:05 AM (PDT)"),
        *("2024년 3월 14일 목요일 오후 3:05", "Thu 14/03/2024 15:05"),
        *("2024-03-15 04:05 NZDT", "Thu Mar 14 2024 23:05:00 GMT+0800 (中国标准时间)"),
    ],
)
def test_a_tool_s_own_form_of_a_time_is_read(saved, written):
    reading = Log(saved(json.dumps({"family": "a", "time": written}))).read()
    assert (times(reading), reading.notes) == ([datetime(2024, 3, 14, 15, 5)], ())


@pytest.mark.parametrize(("other", "hour"), [("IDT", 10), ("GMT", 11)])
def test_another_zone_in_the_log_settles_an_ambiguous_one(saved, other, hour):
    content = f"time,family\n2024-01-01 12:00 IST,a\n2024-07-01 12:00 {other},b"
    reading = Log(saved(content)).read()
    assert (times(reading)[0].hour, reading.notes) == (hour, ())


@pytest.mark.parametrize(
    "unset",
    [
        *("", "\\N", "NULL", "NaT", "-", "0", "-1", "infinity", "0000-00-00 00:00:00"),
        *("1970-01-01T01:00:00+01:00", "12/31/1969 19:00", "1900-01-01", "1899-12-30"),
        *("-62135596800000", "253402300799"),
        *("1601-01-01", "1753-01-01", "9999-12-31 23:59:59", "0001-01-01 00:00:00 +0000 UTC"),
    ],
)
def test_a_time_that_means_not_set_leaves_its_row_out(saved, unset):
    path = saved(f"time,text,family\n2024-03-01,x,a\n{unset},y,b\n2024-03-02,z,c\n")
    reading = Log(path).read()
    assert families(reading) == ["a", "c"]
    assert reading.notes == ("log0: left out 1 row whose time is not set (first at line 3).",)
    assert read_cases(path, CaseColumns(answer_column="family")).names == ("a", "c")
    assert read_texts(path).texts == ("x", "z")


def test_a_log_may_start_in_1970(saved):
    reading = Log(saved("time,family\n1970-01-01,a\n1970-01-09,b")).read()
    assert (reading.stream.day.tolist(), reading.notes) == ([0, 8], ())


def test_rounded_epoch_times_are_noted_even_when_written_in_full(saved):
    assert "lost precision" in Log(SAMPLES / "epoch_sci.csv").read().notes[0]
    rows = "time,family\n1709390000000,a\n1709740000000,b\n1710090000000,c"
    assert "lost precision" in Log(saved(rows)).read().notes[0]
    assert not Log(saved("time,family\n1.709391901e9,a\n1.709391977e9,b")).read().notes


@pytest.mark.parametrize("year", [1, 1601])
def test_windows_ticks_are_not_taken_for_nanoseconds(saved, year):
    ticks = [
        (time - datetime(year, 1, 1)) // timedelta(seconds=1) * 10**7 for time in (FIRST, LAST)
    ]
    with pytest.raises(OverwinterError, match="Windows ticks"):
        Log(saved("time,family\n{},a\n{},b".format(*ticks))).read()


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns", "csv", "xlsx"])
def test_a_duration_gives_its_span_and_no_date(saved, unit):
    spans = [timedelta(hours=6), timedelta(days=40, hours=18)]
    if unit == "csv":
        content = pd.DataFrame({"time": spans, "family": ["a", "b"]}).to_csv()
    elif unit == "xlsx":
        content = [["time", "family"], *zip(spans, "ab", strict=True)]
    else:
        content = pa.table({"time": pa.array(spans, pa.duration(unit)), "family": ["a", "b"]})
    reading = Log(saved(content)).read()
    assert (reading.stream.day.tolist(), reading.start) == ([0, 40.5], None)


def test_half_converted_dates_are_refused(saved):
    rows = "time,family\n14/03/2024,a\n2024-02-03,b\n15/04/2024,c\n2024-07-04,d"
    with pytest.raises(OverwinterError, match=r"line 3: a spreadsheet.*swapped"):
        Log(saved(rows)).read()
    with pytest.raises(OverwinterError, match=r"row \d+: a spreadsheet.*swapped"):
        Log(SAMPLES / "excel_half_swapped.xlsx").read()
    assert len(Log(saved(f"{rows}\n2024-07-14,e")).read().stream) == 5  # two exports, joined


def test_a_comma_that_may_mark_thousands_is_refused(saved):
    def days(last):
        path = saved(f"time;family\n0;a\n{last};b")
        return Log(path, time_format="days").read().stream.day.tolist()

    assert days("12,5") == [0, 12.5]
    with pytest.raises(OverwinterError, match="thousands or decimals"):
        days("1,234")
