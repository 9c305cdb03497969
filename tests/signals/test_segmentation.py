import csv
import json

import numpy as np
import pytest
from changepoints import cover, f1, segment
from scipy.stats import zscore
from support import shared_data

from overwinter.signals.detector import ChangeDetector

MATCHED = ["run_log", "quality_control_2", "quality_control_3", "quality_control_4"]


def benchmark(name):
    folder = shared_data("changepoints")
    columns = json.loads((folder / f"{name}.json").read_text())["series"]
    series = zscore(np.array([column["raw"] for column in columns], dtype=float).T, ddof=1)
    annotations = json.loads((folder / "annotations.json").read_text())[name]
    rows = csv.DictReader((folder / "published_scores.csv").read_text().splitlines())
    return series, list(annotations.values()), next(r for r in rows if r["dataset"] == name)


@pytest.mark.parametrize(
    ("name", "tolerance"), [*((n, 1e-9) for n in MATCHED), ("well_log", 0.012)]
)
def test_the_capped_detector_reproduces_the_published_scores(name, tolerance):
    series, annotations, published = benchmark(name)
    found = segment(ChangeDetector(series.shape[1]), series)
    scores = f1(annotations, found), cover(annotations, found, len(series))
    expected = float(published["bocpd_f1"]), float(published["bocpd_cover"])
    assert scores == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("name", [*MATCHED, "well_log"])
def test_finding_nothing_scores_as_published(name):
    series, annotations, published = benchmark(name)
    assert f1(annotations, []) == pytest.approx(float(published["zero_f1"]))
    assert cover(annotations, [], len(series)) == pytest.approx(float(published["zero_cover"]))


def test_two_predictions_cannot_claim_one_marked_point():
    assert f1([[50]], [49, 51]) == pytest.approx(2 * (2 / 3) / (2 / 3 + 1))
