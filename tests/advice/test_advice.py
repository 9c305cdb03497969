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
from overwinter.advice import advise
from overwinter.advice.candidates import FOR_FAMILIES
from overwinter.advice.choice import setup_for
from overwinter.advice.explain import cell_of_log, explain
from overwinter.advice.hits import ratio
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


def report(rows=WORK, policies=("lfu",), budgets=(), **given):
    return advised(saved(rows), policies, budgets, **LEXICAL | given)


def families(tasks, **given):
    """Each note takes 100 tokens."""
    return advised(saved([[each] for each in tasks], ["family"]), **{"policies": ["lfu"]} | given)


def with_orders(tasks):
    """After each task comes one that never comes again."""
    return [each for n, task in enumerate(tasks) for each in (task, f"order {n}")]


# Three families take turns of five tasks.
TURNS = with_orders("aaaaabbbbbccccc" * 12)
BUSY = [each for n, row in enumerate(WORK) for each in (row, (f"order {n}", f"once{n}"))]


def test_the_decision_is_the_smallest_budget_that_holds_the_families_that_return():
    advice = families(TURNS, dormancy=10)
    assert "360 tasks of 183 families" in advice.text
    assert (advice.data["basis"], advice.data["returns"]) == ("families", 33)
    assert advice.data["decision"] == {"policy": "lfu", "budget": 400}
    assert advice.data["baseline"] == {"policy": "lru", "budget": 400}
    assert advice.data["baseline_measures"]["post_reactivation"]["mean"] == 0
    assert advice.data["baseline_measures"]["not_held"]["mean"] == pytest.approx(33 / 177, abs=1e-6)
    assert "If lfu counts those as used" in advice.text
    assert 200 in load_study(Path("log-advice.yaml")).axes["budget"]
    assert Path("figures/log-advice/advice.png").stat().st_size > 10_000
    assert families(TURNS, dormancy=10, skill_tokens=7).data["decision"]["budget"] == 28


@pytest.mark.parametrize("policy", FOR_FAMILIES)
def test_an_agent_that_follows_advice_on_families_holds_what_the_replay_held(policy):
    advice, hits = families(TURNS, policies=[policy], budgets=[500], dormancy=10), 0
    with AgentMemory(**advice.data["agent_memory"], embedder="lexical") as memory:
        for n, family in enumerate(TURNS):
            memory.recall(family)
            hits += any(note.answer == family for note in memory.notes())
            memory.remember(f"{n} {'the ' * 95}", cue=family, answer=family)
    assert hits / 177 == pytest.approx(advice.data["measures"]["overall"]["mean"], abs=0.02)


def test_every_arm_has_the_same_search_and_the_losses_add_up():
    advice = report(BUSY, budgets=[12, 100], feedback="notes")
    assert advice.data["decision"] == {"policy": "lfu", "budget": 100}
    for path in ("log-advice.yaml", "results/_advice/log-advice-unbounded.yaml"):
        assert '  search: "hybrid"\n' in Path(path).read_text()
    for measures in advice.data["measures"], advice.data["baseline_measures"]:
        parts = ("overall", "never_seen", "not_held", "not_found")
        assert sum(measures[name]["mean"] for name in parts) == pytest.approx(1, abs=1e-5)
        assert measures["never_seen"]["mean"] == pytest.approx(244 / 480, abs=1e-6)
    exec(advice.data["code"], made := {})
    with made["memory"] as memory:
        for n in range(60):
            memory.remember(f"note number {n}")
        assert 90 < memory.tokens <= 100


def test_a_note_that_is_held_under_other_words_is_lost_by_not_finding():
    rows = [(f"{n * 7919 % 10007} {n * 104729 % 9973}", f"book{n % 20}") for n in range(200)]
    measures = report(rows, budgets=[5000], top_k=1, feedback="none").data["measures"]
    assert measures["not_held"]["mean"] == 0
    assert measures["not_found"]["mean"] > 0.2


@pytest.mark.parametrize("budgets", [[], [100, 300]])
def test_where_every_note_is_needed_a_bound_buys_nothing(budgets):
    advice = families("aaaaabbbbbccccc" * 12, dormancy=5, budgets=budgets)
    assert "A bound buys you nothing here: all the notes take 300 tokens" in advice.text
    assert (advice.data["decision"], advice.data["agent_memory"]["budget"]) == (None, None)


def test_an_option_that_fails_without_reports_is_not_the_decision():
    Path("mine.py").write_text(
        "from overwinter import ScoredPolicy\n"
        "class Told(ScoredPolicy):\n"
        "    def start(self):\n"
        "        self.helped = set()\n"
        "    def learn(self, task, outcome):\n"
        "        if outcome.quality_known:\n"
        "            self.helped.update(entry.key for entry in outcome.helped or ())\n"
        "        super().learn(task, outcome)\n"
        "    def score(self, entry, now):\n"
        "        return entry.written_at + 1000 * (entry.key in self.helped)\n"
    )
    advice = report(BUSY, ["{type: mine.py:Told}", "mine.py:Told"], [50])
    assert (advice.data["decision"], advice.data["code"]) == (None, None)
    assert advice.data["measures"]["overall_of_unlimited"]["mean"] > 0.95
    assert (advice.check("later")["holds"], advice.check("no_feedback")["holds"]) == (True, False)
    assert "(--feedback notes), Told with 50 tokens will do" in advice.text
    assert report(BUSY, ["mine.py:Told"], [50, 400]).data["decision"]["budget"] == 400
    told = report(BUSY, ["mine.py:Told"], [50], feedback="notes")
    assert told.data["decision"] == {"policy": "Told", "budget": 50}


def test_an_option_that_fails_on_the_latest_work_is_not_the_decision():
    late = with_orders([*"aaaaabbbbb" * 100, *"cccccdddddeeeee" * 4])
    advice = families(late, policies=["lru"], budgets=[800, 1600], dormancy=5)
    assert advice.data["decision"]["budget"] == 1600
    advice = families(late, policies=["lru"], budgets=[800], dormancy=5)
    assert advice.data["measures"]["post_reactivation"]["mean"] > 0.9
    assert (advice.data["decision"], advice.check("later")["holds"]) == (None, False)
    assert "No decision. Within 800 tokens" in advice.text


def test_a_budget_that_loses_the_returns_is_not_enough_though_they_are_few():
    advice = families(with_orders("".join(each * 30 for each in "abc" * 9)), dormancy=50)
    assert advice.data["decision"] == {"policy": "lfu", "budget": 400}
    assert "If rare work does not matter, lru with 200 tokens will do" in advice.text


def test_a_handful_of_returns_gives_no_decision_and_says_what_would():
    advice = families(TURNS)
    assert advice.data["decision"] is None
    assert "No decision. The log has 0 returns" in advice.text
    assert "For everyday work alone, lfu with 400 tokens is enough" in advice.text
    [dormancy] = re.findall(r"--dormancy (\d+)", advice.data["missing"])
    assert families(TURNS, dormancy=int(dormancy)).data["decision"]
    assert "Take more of the log with --last" in families(TURNS, last=50).data["missing"]


def test_a_target_of_all_the_hits_can_be_met():
    assert families(TURNS, dormancy=10, target=1).data["decision"]["budget"] == 400


def test_notes_that_the_advised_memory_would_refuse_are_pointed_out():
    advice = report([*BUSY, ("word " * 200, "essay")], budgets=[100], feedback="notes")
    assert "no room for 1 note, of up to 201 tokens" in advice.text
    refusal = pytest.raises(OverwinterError, match="a note of 201 tokens cannot fit")
    with AgentMemory(**advice.data["agent_memory"]) as memory, refusal:
        memory.remember("essay", cue="word " * 200)


def test_answers_that_never_repeat_need_no_replay():
    assert "nothing to remember" in report([("a", "1"), ("b", "2")]).text
    assert not Path("log-advice.yaml").exists()


def test_an_answer_that_most_tasks_have_is_pointed_out():
    rows = [(text, f"{answer};look up") for text, answer in WORK[:30]]
    advice = report(rows, budgets=[40], answer_separator=";")
    assert "100% of tasks have the answer 'look up'" in advice.text


def test_a_long_log_is_cut_and_the_survey_takes_its_latest_tasks(monkeypatch):
    monkeypatch.setitem(advise._MOST_REPLAYED, "families", 300)
    monkeypatch.setattr(advise, "_MOST_SURVEYED", 150)
    advice = families(TURNS, policies=["no_memory", "lfu"], dormancy=10)
    assert "kept the last 300 of its 360 tasks" in advice.text
    assert advice.data["decision"] == {"policy": "lfu", "budget": 400}
    survey, closer = (load_study(Path(f"log-{part}.yaml")) for part in ("survey", "advice"))
    assert survey.points[0].schedule.instance.last == 150
    assert set(survey.axes["policy"]) - set(closer.axes["policy"]) == {"no_memory"}


def test_a_present_rule_is_also_replayed_with_no_budget():
    text = families(TURNS, policies=["{type: ttl, days: 1}", "lfu"], dormancy=10).text
    # A day is 5 tasks, and every family rests for 21.
    assert re.search(r"ttl \(days 1\) with no budget. It takes up to \d00 .* 0% of returns", text)


def test_a_study_that_the_user_has_edited_is_never_replaced():
    families(TURNS[:30], budgets=[200])
    study = Path("log-advice.yaml")
    study.write_text(edited := study.read_text().replace("[200]", "[300]"))
    with pytest.raises(OverwinterError, match="changes of your own"):
        families(TURNS[:30])
    assert study.read_text() == edited


def test_odd_names_stay_text():
    log = saved([[each] for each in TURNS[:30]], ["1e3"]).rename("_my {log} #1: $x$.csv")
    advised(log, ["lfu"], [200], family_column="1e3")
    schedule = load_study(Path("my-log-1-x-advice.yaml")).points[0].schedule.instance
    assert (schedule.path.name, schedule.family_column) == (log.name, "1e3")


def test_a_dormancy_in_days_needs_times_or_a_pace():
    with pytest.raises(OverwinterError, match=r"the log has no times.*--tasks-per-day"):
        families(TURNS, dormancy="30d")
    assert families(TURNS[:60], dormancy="30d", tasks_per_day=0.5).data["returns"] == 3


def test_the_interval_is_the_t_interval_unless_that_is_too_sure():
    hits = np.array([3.0, 9, 4, 7, 5])
    expected = stats.ttest_1samp(hits / 10, 0).confidence_interval()
    assert ratio(hits, np.full(5, 10.0)) == pytest.approx((0.56, *expected))
    exact = stats.binomtest(0, 16).proportion_ci().high
    assert ratio(np.zeros(4), np.full(4, 4.0)).high == pytest.approx(exact)


def test_a_log_is_read_by_its_columns_and_its_flags():
    assert log_of().basis == "text"
    assert log_of(family_column="answer").basis == "families"
    assert log_of(("subject", "family")).basis == "families"
    assert log_of(("text", "family")).reading.names[0] == "book0"
    assert log_of(("text", "family"), skill_tokens=9).basis == "families"
    free = [(*row, f"reply {n}") for n, row in enumerate(WORK)]
    assert len(setup_for(saved(free, ("text", "family", "answer")), {}).reading.names) == 4
    with pytest.raises(OverwinterError, match=r"no column 'answer'.*With text alone"):
        log_of(("text", "queue"))
    with pytest.raises(OverwinterError, match="--top-k is not for a log of families"):
        log_of(family_column="answer", top_k=2)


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
    assert "written task 222, lost task 225" in text
    assert "book1, missed" not in text


@pytest.mark.integration
def test_advise_takes_a_repository_and_its_report_never_has_an_earlier_figure(folder):
    make_repository(folder.path / "my repo", [(text, [answer]) for text, answer in WORK])
    flags = ["--embedder", "lexical", "--policy", "lfu", "--budget", 20, "--dormancy", 5]
    output = folder.overwinter("advise", "my repo", *flags, "--no-kinds", "-c", 1)
    assert "240 tasks with 4 answers, from 2024-01-01" in output
    figure, page = folder.path / "figures/my-repo-advice/advice.png", Layout().report
    assert b64encode(figure.read_bytes()) in page.read_bytes()

    with Path("results/_histories/my-repo.csv").open("a") as log:
        log.write("2030-01-01,new,book9\n")
    folder.overwinter("run", "my-repo-advice.yaml", "-c", 1)
    assert not figure.exists()
    assert b"data:image/png" not in page.read_bytes()


def test_when_the_model_cannot_be_had_the_way_without_it_is_named(monkeypatch):
    def offline(*_):
        raise OverwinterError("no route.")

    monkeypatch.setattr("overwinter.models.embedders.minilm.download", offline)
    with pytest.raises(OverwinterError, match=r"no route.*--embedder lexical"):
        minilm._Network()
