"""Logs as trackers, databases and services export them."""

import json
import os
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pytest
from logs.readings import FIRST, LAST, RECORDS, SAMPLES, families, times

from overwinter.logs.texts import read_texts
from overwinter.worlds.cycle.schedules.log import Log


@pytest.mark.parametrize(
    ("name", "family", "time", "tasks", "note"),
    [
        ("athena.csv", "family", "time", 12, None),
        ("gh_labels.jsonl", "labels.name", "createdAt", 12, None),
        ("gh_labels.jsonl", "labels", "createdAt", 12, None),
        ("gh_zero_time.jsonl", "kind", "mergedAt", 10, "2 rows whose time is not set"),
        ("go_time_cet.csv", "family", "time", 12, None),
        ("jira_footer.xlsx", "Issue Type", "Created", 12, "skipped a footer"),
        ("jira_german.csv", "family", "time", 12, None),
        ("jira_json_in_description.csv", "Issue Type", "Created", 12, None),
        ("jira_repeated_component.csv", "Component/s", "Created", 12, "first family of 1 row"),
        ("kibana.csv", "task.type", "@timestamp", 12, None),
        ("langfuse_quoted.csv", "name", "timestamp", 12, None),
        ("langfuse_quoted.csv", "metadata.q", "timestamp", 12, None),
        ("oracle.csv", "family", "time", 12, None),
        ("parquet_struct.parquet", "metadata.queue", "start_time", 12, None),
        ("postgres_null.tsv", "family", "time", 10, "2 rows with no family"),
        ("servicenow_api.json", "category", "opened_at", 12, None),
        ("servicenow_api.json", "result.category", "result.opened_at", 12, None),
        ("splunk_ist.jsonl", "result.queue", "result._time", 12, "IST is ambiguous"),
    ],
)
def test_each_tool_s_export_gives_the_same_tasks(name, family, time, tasks, note):
    reading = Log(SAMPLES / name, family_column=family, time_column=time).read()
    assert sorted(reading.stream.names) == ["Billing", "Login", "Payroll", "VPN"]
    assert (len(reading.stream), times(reading)[0], times(reading)[-1]) == (tasks, FIRST, LAST)
    assert note in reading.notes[-1] if note else not reading.notes


def test_jira_s_day_comes_first_even_when_it_is_always_the_first():
    moments = times(Log(SAMPLES / "jira_month_starts.csv").read())
    assert (moments[0], moments[-1]) == (datetime(2023, 1, 1, 9), datetime(2024, 11, 1, 9))


def test_a_name_that_the_terminal_cannot_encode_is_no_crash(folder):
    folder.env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "4 tasks of 2 families" in folder.overwinter("advise", SAMPLES / "ascii_locale.csv")


@pytest.mark.parametrize("header", ["time,family", "family,time"])
@pytest.mark.parametrize(
    "footer",
    [
        "(2 rows)",
        "Total,2",
        "Generated on,2024-04-16",
        "Exported Tue, Apr 16, 2024",
        "Mine\nSecret",
    ],
)
def test_a_footer_is_skipped_with_a_note(saved, header, footer):
    rows = "\n".join(",".join(record[key] for key in header.split(",")) for record in RECORDS)
    reading = Log(saved(f"{header}\n{rows}\n\n{footer}\n")).read()
    assert families(reading) == ["a", "b"]
    assert reading.notes[0].startswith("log0: skipped a footer")


def test_a_last_task_is_not_taken_for_a_footer(saved):
    assert families(Log(saved("time,family\n2024-03-01,a\n2024-03-02,Total")).read())[1] == "Total"
    assert families(Log(saved("family,note\na,\nGenerated code,\n(2 rows)")).read()) == [
        "a",
        "Generated code",
    ]


TEXTS = ["Café ferme\u0301", "Пароль 忘れた 🙂", "", "x" * 300_000, '{"a": "[b]"}']


@pytest.mark.parametrize("form", ["csv", "json", "parquet"])
def test_text_needs_no_answers_and_stays_as_it_was_written(saved, form):
    frame = pd.DataFrame({"text": TEXTS, "n": range(5)})
    forms = {"csv": frame.to_csv(), "json": frame.to_json(orient="records")}
    log = read_texts(saved(forms.get(form) or pa.table(frame)), n_column="n")
    assert log.texts == ("Café fermé", TEXTS[1], "x" * 4000, TEXTS[4])
    assert log.others == {"n_column": ("0", "1", "3", "4")}
    assert "left out 1 row with no text" in log.notes[0]


def test_rich_text_gives_its_words(saved):
    words = [{"type": "text", "text": "VPN"}, {"type": "text", "text": "down"}]
    body = {"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": words}]}
    path = saved(json.dumps({"issues": [{"fields": {"description": body}}]}))
    assert read_texts(path, text_column="fields.description").texts == ("VPN down",)
