"""Sample values, and helpers that make a log's reading easy to compare."""

from datetime import datetime, timedelta
from pathlib import Path

from overwinter.logs.cases import CaseColumns, read_cases

SAMPLES = Path(__file__).parent / "samples"
RECORDS = [{"family": "a", "time": "2024-03-01"}, {"family": "b", "time": "2024-03-03"}]
FIRST, LAST = datetime(2024, 3, 2, 15, 5), datetime(2024, 4, 15, 21, 52)
FIX = "Fix the failing date test"


def families(reading):
    return [reading.stream.names[each] for each in reading.stream.family]


def times(reading):
    start = reading.start.astype("datetime64[s]").item()
    return [start + timedelta(seconds=round(day * 86_400)) for day in reading.stream.day]


def tasks(path):
    log = read_cases(path, CaseColumns())
    return [(text, log.answer_text(task)) for task, text in enumerate(log.texts)]
