"""One small log, saved in many ways, gives one stream."""

import csv
import gzip
import io
import json
from datetime import UTC, datetime, timedelta, timezone

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared_data

from overwinter.errors import OverwinterError
from overwinter.worlds.cycle.schedules.log import Log

EVENTS = [
    (datetime(2024, 3, 1, 0, 30), "Café refunds"),
    (datetime(2024, 3, 1, 12, 30), "NA"),
    (datetime(2024, 3, 1, 12, 30), "007"),
    (datetime(2024, 3, 14, 18, 30), "None"),
    (datetime(2024, 4, 2, 0, 30), "Café refunds"),
    (datetime(2024, 4, 2, 6, 30), "Café refunds"),
]


def text(spell=datetime.isoformat, header=("time", "family"), events=EVENTS, **dialect):
    out = io.StringIO()
    rows = [header, *((spell(time), family) for time, family in events)]
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def json_lines(record=lambda time, family: {"time": time.isoformat(), "family": family}):
    return "".join(json.dumps(record(*event)) + "\n" for event in EVENTS)


def parquet(time_type):
    times = pa.array([time for time, _ in EVENTS], pa.timestamp("us")).cast(time_type)
    families = pa.array([family for _, family in EVENTS]).dictionary_encode()
    out = io.BytesIO()
    pq.write_table(pa.table({"Family": families, "time": times}), out)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def read(folder, content, **options):
    path = folder / f"log{len(list(folder.iterdir()))}"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Log(path, **options).read()


def assert_is_the_log(reading):
    assert reading.stream.names == ("Café refunds", "NA", "007", "None")
    assert reading.stream.family.tolist() == [0, 1, 2, 3, 0, 0]
    assert reading.stream.day.tolist() == [0, 0.5, 0.5, 13.75, 32, 32.25]


def epoch(time):
    return int(time.replace(tzinfo=UTC).timestamp())


def in_zone(time, hours):
    return time.replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=hours)))


CLEAN = text()
SHEET = [["Tickets by family"], [], [None, "Time", "Family"], *([None, *e] for e in EVENTS)]
FORMS = {
    "clean": CLEAN,
    **{f"separator {each!r}": text(delimiter=each) for each in "\t;| "},
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "spaces after separators": CLEAN.replace(",", " , "),
    "windows line ends": text(lineterminator="\r\n"),
    "old mac line ends": text(lineterminator="\r"),
    "byte-order mark": text(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "title": 'Tickets "by family\nFamily,all\n\n' + CLEAN,
    "excel's separator line": "sep=;\n" + text(delimiter=";"),
    "blank rows": CLEAN.replace("\n", "\n\n  \n,\n"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "two exports joined": text(events=EVENTS[:2]) + text(events=EVENTS[2:]),
    "header in capitals": text(header=(" TIME", "Family ")),
    "name in capitals": CLEAN.replace("Café refunds", " CAFÉ  REFUNDS. ", 1),
    "accent apart": CLEAN.replace("é", "e\u0301", 2),
    "colour codes": CLEAN.replace("NA", "\x1b[31mNA\x1b[0m"),
    "newest first": text(events=EVENTS[::-1]),
    "out of order": text(events=[*EVENTS[1:], EVENTS[0]]),
    "lone quotes in a tsv": text(delimiter="\t")
    .replace("\n", "\ttext\n")
    .replace("NA\ttext", 'NA\t"Fix" it'),
    "json lines": json_lines(),
    "json lines, joined": "\ufeff" + json_lines().replace("\n", "\r\n\ufeff"),
    "json lines, epoch": json_lines(lambda t, family: {"Time": epoch(t), "FAMILY": family}),
    "parquet": parquet(pa.timestamp("ns")),
    "parquet with a zone": parquet(pa.timestamp("ms", "Europe/Paris")),
    "parquet, epoch": parquet(pa.int64()),
    "xlsx": workbook(notes=[["Read me"]], tickets=SHEET),
}
SPELLINGS = {
    "offset": lambda t: in_zone(t, t.month).isoformat(),
    "seconds": epoch,
    "float seconds": lambda t: f"{epoch(t)}.25",
    "milliseconds": lambda t: epoch(t) * 10**3,
    "nanoseconds": lambda t: epoch(t) * 10**9,
    "git": lambda t: f"{in_zone(t, -t.month):%a %b %d %H:%M:%S %Y %z}",
    "mail": lambda t: f"{in_zone(t, 5.5):%a, %d %b %Y %H:%M:%S %z}",
    "apache": lambda t: f"{in_zone(t, t.month):%d/%b/%Y:%H:%M:%S %z}",
    "daylight saving": lambda t: f"{in_zone(t, t.month - 8):%F %T} E{'SD'[t.month - 3]}T",
    **{
        pattern: lambda t, pattern=pattern: t.strftime(pattern)
        for pattern in (
            *("%Y-%m-%d %H:%M:%S UTC", "%Y/%m/%d %H:%M", "%Y%m%d%H%M%S", "%Y年%m月%d日 %H:%M"),
            *("%d/%m/%Y %H:%M", "%d.%m.%y %H:%M:%S", "%m/%d/%Y, %I:%M\u202f%p", "%m/%d/%y %H:%M"),
            *("%d/%b/%y %I:%M %p", "%B %d, %Y at %I:%M %p"),
        )
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_stream_gzipped_or_not(tmp_path, form):
    content = FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form]
    assert_is_the_log(read(tmp_path, content))
    assert_is_the_log(read(tmp_path, gzip.compress(content)))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_times_gives_the_same_stream(tmp_path, spelling):
    assert_is_the_log(read(tmp_path, text(SPELLINGS[spelling])))


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "content", [CLEAN, json_lines().replace("\\u00e9", "é")], ids=["csv", "json"]
)
def test_another_encoding_must_be_given(tmp_path, content, encoding):
    with pytest.raises(OverwinterError, match=r"not UTF-8 text.*`encoding` \(--encoding\)"):
        read(tmp_path, content.encode(encoding))
    assert_is_the_log(read(tmp_path, content.encode(encoding), encoding=encoding))


@pytest.mark.parametrize(("saved", "given"), [("utf-8", "cp1252"), ("utf-16-le", "utf-16-le")])
def test_a_mark_is_no_part_of_the_header(tmp_path, saved, given):
    content = f"\ufeff{text(quoting=csv.QUOTE_ALL)}".encode(saved)
    assert_is_the_log(read(tmp_path, content, encoding=given))


@given(
    st.lists(st.datetimes(datetime(1975, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=5),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]),
    st.sampled_from([" %H:%M:%S.%f", ", %I:%M:%S.%f %p"]),
)
def test_a_local_time_is_read_as_it_was_meant_or_is_ambiguous(
    tmp_path_factory, moments, day, clock
):
    folder, events = tmp_path_factory.mktemp("log"), [(each, "a") for each in sorted(moments)]
    content = text(lambda each: each.strftime(day + clock), events=events)
    if (
        day.endswith("/%Y")
        and all(m.day <= 12 for m in moments)
        and any(m.day != m.month for m in moments)
    ):
        with pytest.raises(OverwinterError, match="time_format"):
            read(folder, content)
        found = read(folder, content, time_format="day_first" if day[1] == "d" else "month_first")
    else:
        found = read(folder, content)
    iso = read(folder, text(events=events))
    assert (found.start, found.stream.day.tolist()) == (iso.start, iso.stream.day.tolist())


def test_options_name_columns_sheets_and_units(tmp_path):
    columns = {"family_column": "task.queue", "time_column": "opened"}
    nested = json_lines(lambda t, family: {"opened": epoch(t), "task": {"queue": family}})
    assert_is_the_log(read(tmp_path, nested, **columns))
    assert_is_the_log(read(tmp_path, text(header=("Opened", "Task.Queue")), **columns))
    assert_is_the_log(read(tmp_path, workbook(old=SHEET[:4], new=SHEET), sheet="New"))
    serial = text(lambda t: (t.replace(minute=0) - datetime(1899, 12, 30)) / timedelta(days=1))
    assert_is_the_log(read(tmp_path, serial, time_format="days"))


def test_last_keeps_the_latest_tasks_and_only_their_families(tmp_path):
    reading = read(tmp_path, FORMS["newest first"], last=3)
    assert reading.stream.names == ("None", "Café refunds")
    assert reading.stream.family.tolist() == [0, 1, 1]
    assert reading.stream.day.tolist() == [0, 18.25, 18.5]
    assert reading.start == datetime(2024, 3, 14, 18, 30)
    assert reading.notes[-1] == "log0: kept the last 3 of its 6 tasks."


def test_a_family_that_is_a_number_has_one_name_in_every_format(tmp_path):
    for content in ('{"family": 7}\n{"family": "7"}\n', workbook(log=[["family"], [7], ["7"]])):
        assert read(tmp_path, content).stream.names == ("7",)


@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from("abc")), min_size=2))
def test_newest_first_is_the_same_log_however_the_dates_tie(tmp_path_factory, drawn):
    days = sorted([(-1, "a"), *drawn], key=lambda event: event[0])
    events = [(datetime(2024, 1, 2 + day), family) for day, family in days]
    stream = read(tmp_path_factory.mktemp("log"), text(events=events[::-1])).stream
    assert [stream.names[each] for each in stream.family] == [family for _, family in days]
    assert stream.day.tolist() == [day + 1 for day, _ in days]


@pytest.mark.parametrize(
    ("name", "tasks", "families"),
    [("go_tools_commits", 10_536, 259), ("faa_birdstrikes", 10_000, 37)],
)
def test_a_real_log_reads_the_same_newest_first(tmp_path, name, tasks, families):
    path = shared_data(f"streams/{name}.csv")
    header, *lines = path.read_text("utf-8").splitlines()
    clean, backwards = Log(path).read().stream, read(tmp_path, "\n".join([header, *lines[::-1]]))
    assert (len(clean), len(clean.names)) == (tasks, families)
    assert backwards.stream.family.tolist() == clean.family.tolist()
    assert backwards.stream.day.tolist() == clean.day.tolist()
