import re
from base64 import b64encode
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from advising import advised
from repositories import make_repository
from scipy import stats

from overwinter import AgentMemory
from overwinter.advice.choice import setup_for
from overwinter.advice.explain import cell_of_log, explain
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.text import advise as from_text
from overwinter.advice.text.hits import ratio
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.models.embedders import minilm
from overwinter.study.study import load_study

TOPICS = ("printer jam", "salary late", "$vpn$ <b>down", "mail lost")
# Each topic comes three times, and then rests. A note takes 4 to 9 tokens.
WORK = [(TOPICS[n // 3 % 4], f"book{n // 3 % 4}") for n in range(240)]
LEXICAL = {"embedder": "lexical", "dormancy": 5}


def saved(rows=WORK, columns=("text", "answer")):
    pd.DataFrame(rows, columns=list(columns)).to_csv("log.csv", index=False)
    return Path("log.csv")


def log_of(columns=("text", "answer"), **given):
    return setup_for(saved(columns=columns), given)


def report(rows=WORK, policies=("skills_first",), budgets=(12, 40, 400), **given):
    return advised(saved(rows), policies, budgets, **LEXICAL | given)


def test_the_decision_is_the_budget_at_which_a_note_of_each_answer_fits():
    advice = report()
    text = advice.text
    assert "240 tasks with 4 answers" in text
    assert "76 tasks are returns" in text
    assert "Decision: skills_first with 40 tokens." in text
    assert "It hits 98.3%" in text
    assert re.search(r"Hits on returns: 100.0%.* \+100.0 points \(\+\S+ to \S+ against lru", text)
    assert "The baseline, lru, reaches the target with 400 tokens." in text
    assert Path("figures/log-advice/advice.png").stat().st_size > 10_000

    holds = {check["name"]: check["holds"] for check in advice.data["checks"]}
    kept = dict.fromkeys(["later", "outcome", "keys", "top_k"], True)
    assert holds == kept | {"no_feedback": False, "kinds": False}
    assert advice.check("no_feedback")["instead"]["budget"] == 400

    exec(advice.data["code"], made := {})
    with made["memory"] as memory:
        for n in range(20):
            memory.remember(f"note number {n}")
        assert 30 < memory.tokens <= 40


def test_without_feedback_there_are_no_kinds_and_the_advice_changes():
    advice = report(feedback="none")
    assert "The agent learns nothing" in advice.text
    assert advice.data["decision"]["budget"] == 400
    assert [check["name"] for check in advice.data["checks"]] == ["later", "keys", "top_k"]


@pytest.mark.integration
def test_a_budget_that_loses_the_returns_is_not_enough_though_they_are_few():
    rare = [(TOPICS[n // 20 % 4], f"book{n // 20 % 4}") for n in range(1000)]
    advice = report(rare)
    assert advice.data["decision"] == {"policy": "skills_first", "budget": 40}
    assert re.search(r"If rare work does not matter, \w+ with 12 tokens will do", advice.text)


def test_a_handful_of_returns_gives_no_decision():
    advice = report(WORK[:60])
    assert advice.data["decision"] is None
    assert "No decision. The log has 16 returns" in advice.text
    assert "For everyday work alone, skills_first with 40 tokens is enough" in advice.text
    assert "Decision:" not in advice.text
    assert "*" not in advice.text.partition("Hits on returns")[2]


def test_returns_that_even_unlimited_memory_misses_give_no_decision():
    rare = [f"rare{n}" for n in range(25)]
    daily = [(TOPICS[0], "book0")] * 10
    advice = report([*zip(rare, rare, strict=True), *daily, *((TOPICS[0], each) for each in rare)])
    assert "has 25 returns" in advice.data["missing"]
    assert "in 0 of them unlimited memory finds the answer" in advice.data["missing"]
    assert "Take more of the log with --last" in report(last=50).data["missing"]


def test_a_target_of_all_the_hits_can_be_met():
    assert report(target=1).data["decision"]["budget"] == 40


def test_a_budget_that_is_too_small_gets_no_decision():
    assert "Decision: no policy surely has 90%" in report(budgets=[12]).text


def test_answers_that_never_repeat_need_no_replay():
    assert "nothing to remember" in report([("a", "1"), ("b", "2")]).text
    assert not Path("log-advice.yaml").exists()


def test_an_answer_that_most_tasks_have_is_pointed_out():
    advice = report([(text, f"{answer};look up") for text, answer in WORK], answer_separator=";")
    assert "100% of tasks have the answer 'look up'" in advice.text


def test_many_policies_are_surveyed_on_the_latest_tasks_and_a_long_log_is_cut(monkeypatch):
    monkeypatch.setattr(from_text, "_MOST_REPLAYED", 200)
    monkeypatch.setattr(from_text, "_MOST_SURVEYED", 100)
    many = [(f"topic{n // 2 % 20} is {TOPICS[n % 4]}", f"book{n // 2 % 20}") for n in range(240)]
    policies = ["fifo", "random", "no_memory", "lfu", "ttl", "evergreen"]
    advice = report(many, policies, [], feedback="notes", kinds=True, keys="fresh", top_k=3)
    assert "kept the last 200 of its 240 tasks" in advice.text
    assert advice.data["decision"] == {"policy": "evergreen", "budget": 300}
    survey, closer = (load_study(Path(f"log-{part}.yaml")) for part in ("survey", "advice"))
    assert survey.points[0].schedule.instance.last == 100
    assert "no_memory" in set(survey.axes["policy"]) - set(closer.axes["policy"])
    assert 150 in closer.axes["budget"]
    [unmerged] = load_study(Path("results/_advice/log-check-wording.yaml")).points[:1]
    assert unmerged.policy.instance.merge is False
    assert advice.check("wording")["holds"] is not None


def test_a_present_rule_is_also_replayed_with_no_budget():
    text = report(policies=["{type: ttl, days: 1}", "skills_first"], budgets=[12], top_k=1).text
    # A day is 5 tasks, and every topic rests for 9.
    assert re.search(
        r"With no budget, ttl \(days 1\) takes up to \d\d tokens.* 0.0% of returns", text
    )


def test_the_lines_for_a_journal_open_the_memory_that_it_came_from():
    with AgentMemory("my.db", 999, embedder="lexical", namespace="desk", watch=True) as memory:
        for text, answer in WORK:
            found = memory.recall(text)
            memory.report(found, helped=(right := [n for n in found.notes if n.text == answer]))
            if not right:
                memory.remember(answer, cue=text, answer=answer)
    advice = advised("my.db", ["evergreen"], [60], dormancy=5, kinds=True, keys="fresh")
    exec(advice.data["code"], made := {})
    with made["memory"] as memory:
        assert memory.recall(TOPICS[2]).notes[0].text == "book2"


def test_the_lines_for_a_journal_allow_for_its_pins_its_limits_and_its_own_embedder():
    def embed(texts):
        return [[1 + text.count(letter) for letter in "aeiou"] for text in texts]

    with AgentMemory("my.db", 999, embedder=embed, watch=True, journal=500) as memory:
        memory.remember("rule " * 400, pinned=True)
        for text, answer in WORK:
            memory.recall(text)
            memory.remember(answer, cue=text, key=answer)
    advice = advised("my.db", ["evergreen"], [60], kinds=True, keys="fresh", **LEXICAL)
    assert advice.data["agent_memory"]["budget"] == 460
    exec(advice.data["code"], made := {"your_embedder": embed})
    rows = made["memory"]._namespace.rows
    assert rows.read(lambda: rows.bound("journal")) == 500
    made["memory"].close()


def test_families_are_kept_where_the_answers_are_free_replies():
    def setup(rows, **given):
        return setup_for(saved(rows, ("text", "family", "answer")), {"dormancy": 5} | given)

    free = [(*row, f"reply {n}") for n, row in enumerate(WORK)]
    assert isinstance(setup(free), FamilySetup)
    assert not isinstance(setup([(*row, row[1]) for row in WORK]), FamilySetup)
    assert isinstance(setup([(*row, row[1]) for row in WORK], rules=2), FamilySetup)
    with pytest.raises(OverwinterError, match="has families, and no answers"):
        log_of(("text", "family"), embedder="lexical")
    with pytest.raises(OverwinterError, match=r"--rules is for modelled families.*--family-column"):
        log_of(rules=2)


def test_with_equal_stretches_the_interval_is_the_plain_t_interval():
    hits = np.array([3.0, 9, 4, 7, 5])
    expected = stats.ttest_1samp(hits / 10, 0).confidence_interval()
    assert ratio(hits, np.full(5, 10.0)) == pytest.approx((0.56, *expected))


def test_text_is_replayed_only_where_there_is_text_or_a_flag_asks_for_it():
    assert not isinstance(log_of(), FamilySetup)
    assert isinstance(log_of(columns=("text", "family")), FamilySetup)
    assert isinstance(log_of(family_column="answer"), FamilySetup)
    assert log_of(columns=("text", "family"), answer_column="family").reading.names[0] == "book0"
    with pytest.raises(OverwinterError, match=r"no column 'family'.*--text-column"):
        log_of(columns=("subject", "queue"))
    with pytest.raises(OverwinterError, match="--rules is for modelled families"):
        log_of(rules=2, feedback="none")


def test_a_folder_that_gives_no_log_is_refused(tmp_path):
    make_repository(tmp_path / "repo", [("both", ["a", "b"])])
    (tmp_path / "repo" / "inner").mkdir()
    causes = {"repo": "exactly one file", "repo/inner": "top folder", ".": "no git repository"}
    for folder, cause in causes.items():
        with pytest.raises(OverwinterError, match=cause):
            setup_for(Path(folder), {})


def test_explain_quotes_what_was_missed_and_says_when_its_note_was_lost():
    text = explain(cell_of_log(log_of(**LEXICAL), "fifo", 12, None), ["BOOK2"])
    text = " ".join(text.split())
    assert "Evicted 19 (32%) 19 (100%)" in text
    assert "book2, missed 19 times Task: $vpn$ <b>down task 234, after a silence of 9" in text
    assert "written task 224, lost task 225" in text
    assert "book1, missed" not in text


@pytest.mark.integration
def test_advise_takes_a_repository_and_its_report_never_has_an_earlier_figure(folder):
    make_repository(folder.path / "my repo", [(text, [answer]) for text, answer in WORK])
    flags = ["--embedder", "lexical", "--policy", "skills_first", "--budget", 40, "--dormancy", 5]
    output = folder.overwinter("advise", "my repo", *flags, "--no-kinds", "-c", 1)
    assert "240 tasks with 4 answers, from 2024-01-01" in output
    figure, page = folder.path / "figures/my-repo-advice/advice.png", Layout().report
    assert b64encode(figure.read_bytes()) in page.read_bytes()

    with Path("results/_histories/my-repo.csv").open("a") as log:
        log.write("2030-01-01,new,book9\n")
    folder.overwinter("run", "my-repo-advice.yaml", "-c", 1)
    assert not figure.exists()
    assert b"data:image/png" not in page.read_bytes()


def test_no_hit_in_sixteen_tasks_is_no_certainty():
    exact = stats.binomtest(0, 16).proportion_ci().high
    assert ratio(np.zeros(4), np.full(4, 4.0)).high == pytest.approx(exact)


def test_when_the_model_cannot_be_had_the_way_without_it_is_named(monkeypatch):
    def offline(*_):
        raise OverwinterError("no route.")

    monkeypatch.setattr("overwinter.models.embedders.minilm.download", offline)
    with pytest.raises(OverwinterError, match=r"no route.*--embedder lexical"):
        minilm._Network()
