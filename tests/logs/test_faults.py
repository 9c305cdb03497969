"""What a log leaves open is reported, and what is wrong with it is refused with the cause."""

import gzip

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import small_study, write_study

from overwinter.errors import OverwinterError
from overwinter.logs import families
from overwinter.streams import stream
from overwinter.worlds.cycle.schedules.log import Log

AMBIGUOUS = "time,family\n01/01/2024,a\n01/02/2024,b\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "log.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Log(path, **options).read()

    return read


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (AMBIGUOUS, {}, r"line 3: day and month are ambiguous.*`time_format` \(--time-format\)"),
        ("time,family\n24/03/01,a\n24/03/15,b", {}, "ambiguous.*day_first or year_first"),
        ("time,family\n13/01/2024,a\n01/13/2024,b", {}, "line 3: '01/13/2024' cannot be day_first"),
        ("time,family\n13/01/2024,a", {"time_format": "month_first"}, "cannot be month_first"),
        ("time,family\n45352,a", {}, "line 2: .*unit is unknown.*time_format"),
        ("time,family\n2024-02-30,a", {}, "line 2: '2024-02-30' is not a date"),
        ("time,family\n09:30,a", {}, "line 2: '09:30' is not a date.*time_column"),
        ("time,family\nMarch 2024,a", {}, "'March 2024' is not a date"),
        ("time,family\n1/3/2024 25:00,a", {}, "not a possible time"),
        ("time,family\n1e99,a", {}, "not a possible time"),
        ('time,family\n2024-01-01,"a\nb"\nsoon,c', {}, "line 4: 'soon' is not a date"),
        ("time,family\n,a\n0001-01-01,b", {}, "line 2: no row has a time"),
        ("time,family\n2024-03-01 09:30 XYZ,a", {}, "line 2: the time zone 'XYZ' is unknown"),
        ("time,family\n2024-03-01 09:30 Europe/Berlim,a", {}, "zone 'EUROPE/BERLIM' is unknown"),
        ("time,family\n01-Jan-23,a\n01-Mar-24,b", {}, "line 2: the year is ambiguous"),
        ("time,family\n2 listopada 2024,a", {}, "month of .* differs between languages"),
        ("time,family\n2024-01-01,a,b", {}, "line 2: this row has 3 fields"),
        ('time,family\n2024-01-01,"a\n2024-01-02,b', {}, "line 2: the quotes"),
        ("Export\ntime;famly\n2024-01-01;a", {}, "Did you mean 'famly'.*--family-column"),
        ("time,family\n2024-01-01,a", {"time_column": "day"}, "no column 'day'.*'time', 'family'"),
        ('list: ["a", "b"], "c"]\n', {}, "there is no column 'family'"),
        ("Time,TIME,family\n1,2,a", {}, "2 columns are called 'time'"),
        ("time,time,family\n1,2,a", {}, "line 2: 'time' holds several values"),
        ("time,family\n", {}, "no rows below the header"),
        ("time,family\n2024-01-01,\n", {}, "no row has a family"),
        ("\n \n", {}, "it is empty"),
        ('{"family": "a"}\n{"family": "b"', {}, "line 2: each line must be one whole JSON object"),
        ('{"family": "a", "time": [1, 2]}', {}, "record 1: 'time' holds several values"),
        ('{"family": {"id": 1}}', {}, "holds an object.*'family.id'"),
        ('[\n{"family": "a"},\n{"family": "b', {}, "line 3: the JSON is cut off"),
        ('[\n{"family": "a"}\n{"family": "b"}]', {}, "line 3: it is not valid JSON"),
        ('{"result": []}', {}, "no column 'family'"),
        ("time,family\n1/13/24 9:30 Pacific Standard Time,a", {}, "zone 'PACIFIC STANDARD TIME'"),
        ("time,family\n45325,a\n14/03/2024,b", {"time_format": "days"}, "line 2: a spreadsheet"),
        ("[]", {}, "it has no records"),
        ("[" * 5000, {}, "nested too deeply"),
        ('meta\n"{""a"": 1}"', {"family_column": "meta.b"}, "no column 'meta.b'"),
        (gzip.compress(AMBIGUOUS.encode(), mtime=0)[:-12], {}, "cannot read it"),
        (b"PAR1 and no more", {}, "not a whole Parquet file"),
        (b"PK\x03\x04 and no more", {}, "cannot open it as a workbook"),
        (b"family\n" + b"a\n" * 9000 + b"\xe9\n", {}, "line 9002: it is not UTF-8.*--encoding"),
        (b"family\n\xe9\n", {"encoding": "ascii"}, "line 2: it is not ascii text"),
        ("family\na\n", {"encoding": "utf-16"}, "not utf-16 text"),
        ('# exported\n{"family": "a"}\n', {}, "line 2: JSON seems to start here"),
        ('{"family": "a"}\n# done\n', {}, "line 2: each line must be one whole JSON object"),
        ('{"family": "a"},\n{"family": "b"}', {}, "line 1: it is not valid JSON"),
        ('{"calls": [{"family": "a"}]}', {}, "known shapes of JSON.*'calls.queue'"),
        ("family\na", {"encoding": "utf-9"}, "unknown `encoding`"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(read, content, options, message):
    with pytest.raises(OverwinterError, match=f"log.csv.*{message}"):
        read(content, **options)


def test_the_option_settles_day_and_month(read):
    assert read(AMBIGUOUS, time_format="day_first").stream.day.tolist() == [0, 31]
    assert read(AMBIGUOUS, time_format="month_first").stream.day.tolist() == [0, 1]


def test_two_sheets_that_hold_a_log_need_a_choice(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("2025")):
        sheet.append(["family"])
        sheet.append(["a"])
    book.save(tmp_path / "log.xlsx")
    with pytest.raises(OverwinterError, match=r"'Sheet', '2025'.*--sheet"):
        Log(tmp_path / "log.xlsx").read()


def test_whatever_is_left_out_or_assumed_is_noted(read):
    reading = read("date,family\n1,café\n2, \n3,CAFÉ\n\n4\n5,b\n", tasks_per_day=2)
    assert reading.stream.family.tolist() == [0, 0, 1]
    assert reading.stream.day.tolist() == [0, 0.5, 1]
    assert not reading.has_times
    merged, nameless, no_times = reading.notes
    assert "'café' and 'CAFÉ' count as one" in merged
    assert nameless == "log.csv: left out 2 rows with no family (first at line 3)."
    assert "'date' holds times, name it with `time_column`" in no_times
    assert read("time,family\n2024-01-01,a").notes == ()


@pytest.mark.parametrize("row", ["a\n\n", '{"family": "a"}\n\n'])
def test_the_limit_is_exact_and_comes_before_any_row_is_parsed(read, monkeypatch, row):
    monkeypatch.setattr(stream, "MOST_TASKS", 10)
    header = "" if "{" in row else "family\n"
    assert len(read(header + row * 10).stream) == 10
    monkeypatch.delattr(families.FamilyColumn, "add")
    with pytest.raises(OverwinterError, match="more than 10 rows"):
        read(header + row * 11)


def test_a_column_of_ids_is_not_taken_for_families(read, monkeypatch):
    monkeypatch.setattr(families, "MOST_FAMILIES", 2)
    with pytest.raises(OverwinterError, match=r"more than 2 families.*--family-column"):
        read("family\n1\n2\n3\n")


def test_a_file_is_parsed_again_only_once_it_has_changed(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("family\na\n")
    assert Log(path).read().family is Log(path).read().family
    path.write_text("family\na\nb\n")
    assert Log(path).read().stream.names == ("a", "b")


@given(st.sampled_from([b"", b"time,family\n", b'{"family": "a"}\n']), st.binary(max_size=40))
def test_any_bytes_give_a_stream_or_a_message(tmp_path_factory, start, rest):
    path = tmp_path_factory.mktemp("log") / "log.csv"
    path.write_bytes(start + rest)
    try:
        outcome = len(Log(path).read().stream) > 0
    except OverwinterError as error:
        outcome = str(error).startswith(str(path))
    assert outcome


def test_the_planner_prints_a_note_once(folder):
    (folder.path / "log.csv").write_text("time,family\n2024-01-01,a\n2024-01-02,\n")
    grid = {"schedule": {"type": "log", "path": "log.csv"}, "world.drift": [0, 0.5]}
    write_study(folder.path / "study.yaml", small_study(grid=grid))
    assert folder.overwinter("run", "study.yaml", "-n").count("1 row with no family") == 1
