"""A log with text and no labels."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from advising import advised, never
from support import shared_data

from overwinter.advice.choice import setup_for
from overwinter.advice.families import clusters as clustering
from overwinter.advice.families.found import FoundSetup
from overwinter.arrays import unit

TOPICS = ("printer jam tray", "=salary paid late", "vpn tunnel drops", "Почта потеряна снова")
ENDINGS = ("", " today", " again")
WORK = [f"{TOPICS[n // 4 % 4]}{ENDINGS[n % 3]} {10_000 + n}" for n in range(160)]
SMALL = {"embedder": "lexical", "rules": 2, "top_k": 3, "dormancy": 10}


def log_of(texts=WORK, **columns):
    pd.DataFrame({"text": texts, **columns}).to_csv("log.csv", index=False)
    return Path("log.csv")


def rand_index(one, other):
    """Adjusted, as by Hubert and Arabie."""
    counts = pd.crosstab(np.asarray(one), np.asarray(other)).to_numpy()
    both, rows, columns, every = (
        (n * (n - 1) / 2).sum() for n in (counts, counts.sum(1), counts.sum(0), counts.sum())
    )
    return (both - rows * columns / every) / ((rows + columns) / 2 - rows * columns / every)


def test_the_families_are_shown_and_the_advice_is_said_to_rest_on_them():
    advice = advised(log_of(), ["skills_first"], [160, 320], **SMALL)
    assert advice.data["basis"] == "found families"
    assert "into 4 families" in advice.text
    assert "#1 printer jam tray: 40 tasks printer jam tray" in advice.text
    assert "All the advice below rests on these families" in advice.text
    assert "each task's family" not in advice.text
    assert advice.data["decision"] == {"policy": "skills_first", "budget": 320}
    assert any("found from the text" in each for each in advice.data["caveats"])
    assert {"finer", "coarser"} <= {check["name"] for check in advice.data["checks"]}


@pytest.mark.parametrize(
    "time", [pd.date_range("2026-01-01 09:30", periods=160, freq="25h"), np.arange(160) * 1.5]
)
def test_the_file_of_families_is_a_log_with_the_same_times_and_no_formula(time):
    given = {"time_format": "days"} if time.dtype == float else {}
    found = setup_for(log_of(time=time), SMALL | given)
    again = setup_for(found.path, given)
    assert not isinstance(again, FoundSetup)
    assert again.reading.stream.day == pytest.approx(found.finder.log.day)
    assert again.reading.stream.family.tolist() == [n // 4 % 4 for n in range(160)]
    assert not pd.read_csv(found.path)["text"].str.startswith("=").any()


def test_text_with_empty_answers_or_under_another_name_is_grouped():
    assert isinstance(setup_for(log_of(answer=""), {"embedder": "lexical"}), FoundSetup)
    pd.DataFrame({"Subject": WORK}).to_csv("log.csv")
    assert len(setup_for(Path("log.csv"), SMALL | {"text_column": "Subject"}).names) == 4


def test_transcripts_that_call_no_tool_are_grouped():
    runs = [{"messages": [{"role": "user", "content": text}]} for text in WORK]
    Path("chats.json").write_text(json.dumps(runs))
    assert len(setup_for(Path("chats.json"), {"embedder": "lexical"}).names) == 4


@pytest.mark.parametrize("texts", [["one"], ["same"] * 30, ["???", "!!!", "x" * 100_000]])
def test_texts_with_nothing_to_group_give_no_decision(texts):
    assert advised(log_of(texts), run=never, embedder="lexical").data["missing"]


def test_rounds_find_the_groups_of_a_long_log_and_also_its_rare_ones(monkeypatch):
    monkeypatch.setattr(clustering, "_AT_ONCE", 100)
    rng = np.random.default_rng(1000)
    truth = np.r_[rng.integers(0, 10, 1500), np.repeat(np.arange(10, 40), 3)]
    vectors = unit(rng.normal(size=(40, 256))[truth] + rng.normal(size=(len(truth), 256)))
    assert rand_index(clustering.clusters(vectors.astype(np.float32), 0.3), truth) == 1


@pytest.mark.integration
def test_the_families_agree_with_those_that_people_gave(embedder):
    rows = pd.read_csv(shared_data("cases/banking77_train.csv"))
    rows = rows[rows["category"].isin(rows["category"].unique()[3::8])].sample(500, random_state=0)
    assert rand_index(setup_for(log_of(rows["text"]), {}).family, rows["category"]) > 0.6
