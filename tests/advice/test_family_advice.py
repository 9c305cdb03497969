import re
from pathlib import Path

import pandas as pd
import pytest
from advising import NotRunError, advised, never, simulated

from overwinter import AgentMemory
from overwinter.advice.candidates import candidates_from
from overwinter.advice.families import advise as families
from overwinter.advice.families.scale import rescaled
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.studies import Grid, Studies
from overwinter.errors import OverwinterError
from overwinter.study.study import load_study
from overwinter.worlds.finding import describe

# Four families of two skills take 320 tokens.
TURNS = "aaaabbbbccccdddd"
SMALL = {"rules": 2, "top_k": 3, "dormancy": 10}


def log_of(families, name="log.csv", column="family"):
    days = pd.date_range("2024-01-01", periods=len(families))
    pd.DataFrame({"time": days, column: list(families)}).to_csv(name, index=False)
    return Path(name)


def test_the_decision_is_the_budget_at_which_the_skills_fit():
    advice = advised(log_of(TURNS * 9), ["skills_first"], **SMALL)
    assert "Decision: skills_first with 320 tokens." in advice.text
    assert "At 250 tokens none of the shortlist reaches it." in advice.text
    assert "Real: the order and times of the work" in advice.text
    assert "With each task's text, nothing would be modelled" in advice.text
    assert Path(advice.data["figure"]).stat().st_size > 10_000
    survey, closer = (load_study(Path(f"log-{part}.yaml")).seeds for part in ("survey", "advice"))
    assert 1000 <= min(survey) <= max(survey) < min(closer)

    # All 32 returns were kept, which is no certainty.
    retention = advice.data["measures"]["retention"]
    assert retention == pytest.approx({"mean": 1, "low": 0.025 ** (1 / 32), "high": 1}, abs=1e-3)
    names = [check["name"] for check in advice.data["checks"]]
    assert names == ["later", "episode_tokens", "keys", "kinds"]
    assert advice.check("later")["holds"]
    assert advice.check("episode_tokens")["holds"]
    assert advice.check("kinds")["holds"] is False  # `skills_first` lives by them
    assert "It falls short in" in advice.text

    exec(advice.data["code"].replace("top_k", "embedder='lexical', top_k"), made := {})
    with made["memory"] as memory:
        assert isinstance(memory, AgentMemory)
    assert advice.data["agent_memory"] == {
        "path": "agent.db",
        "budget": 320,
        "policy": "skills_first",
        "top_k": 3,
    }


def test_work_that_grows_late_in_the_log_is_seen_to_need_more():
    work = TURNS * 30 + (TURNS + "eeee") * 12
    advice = advised(log_of(work), ["skills_first"], [320, 400], target=0.75, **SMALL)
    assert advice.data["decision"] == {"policy": "skills_first", "budget": 320}
    assert advice.check("later")["holds"] is False
    assert advice.check("later")["instead"] == {"policy": "skills_first", "budget": 400}
    assert "no: take skills_first with 400 tokens" in advice.text


def test_the_other_reading_of_rows_with_several_families_is_checked():
    work = [f"{each};{each.upper()}2" for each in TURNS * 7]
    advice = advised(log_of(work), ["skills_first"], [320, 640], family_separator=";", **SMALL)
    assert advice.check("several_families")["instead"]["budget"] == 640


def test_a_present_rule_is_the_baseline_and_keeps_its_parameters():
    rule = "{type: ttl, days: 5}"
    advice = advised(log_of(TURNS * 7), [rule, "skills_first"], [320], **SMALL)
    assert advice.data["baseline"] == {"policy": "ttl (days 5)", "budget": 320}
    ran = {p.at["policy"]: p.policy.instance for p in load_study(Path("log-advice.yaml")).points}
    assert ran["ttl (days 5)"].days == 5
    assert "The baseline, ttl (days 5), retains" in advice.text


def test_the_scale_runs_from_no_memory_to_perfect_memory_whatever_the_luck():
    setup = FamilySetup(log_of("aabbcc" * 10), {"top_k": 100, "dormancy": 2})
    grid = Grid(setup, ["no_memory", "unbounded"], [1], [1000, 1001, 1002])
    tables = Studies(candidates_from(["lru"]), simulated).aside({"ends": grid})["ends"]
    runs = rescaled(tables, setup).set_index("policy")
    assert runs.loc["no_memory", "post_reactivation_learned"].nunique() > 1
    scores = runs.loc["no_memory", ["retention", "active", "overall", "later"]]
    assert scores.abs().max(axis=None) < 1e-12
    assert runs.loc["unbounded", ["retention", "later"]].to_numpy() == pytest.approx(1)


def test_it_says_so_when_no_policy_reaches_the_target_and_no_family_is_active():
    advice = advised(log_of([f"f{n}" for n in range(60)] * 2), ["lru"], [200, 400], dormancy=10)
    assert "Decision: no policy reaches 90% retention" in advice.text
    assert "Cost to active work: unknown" in advice.text
    assert (advice.data["decision"], advice.data["code"]) == (None, None)
    assert advice.data["closest"]["policy"] == "lru"


def test_on_a_long_log_only_the_best_policies_run_on_all_of_it(monkeypatch):
    monkeypatch.setattr(families, "_LONG_LOG", 150)
    monkeypatch.setattr(families, "_SCREENED", 80)
    policies = ["fifo", "random", "ttl", "no_memory", "lfu", "score_decay", "skills_first"]
    advice = advised(log_of(TURNS * 10), policies, [320], **SMALL)
    assert advice.data["decision"]["policy"] == "skills_first"
    surveyed = load_study(Path("log-survey.yaml")).axes["policy"]
    assert {"skills_first", "lru"} <= set(surveyed)
    assert len(surveyed) <= 5


def test_a_policy_that_needs_several_contexts_is_said_to_get_one_in_an_agent():
    advice = advised(log_of(TURNS * 7), ["nichemem"], [1000], episode_tokens=80, **SMALL)
    assert "AgentMemory shows only the first" in advice.text


def test_the_latest_tasks_are_ranked_on_shorter_silences_if_they_lack_the_long_ones():
    setup = FamilySetup(log_of(TURNS * 20), {"dormancy": "10d"})
    assert (setup.latest(200).world.dormancy, setup.latest(30).world.dormancy) == ("10d", 100)


def test_every_policy_without_a_privilege_is_surveyed_and_odd_names_stay_text():
    log = log_of(TURNS * 7, "_my {log} #1: $x$.csv", "1e3")
    with pytest.raises(NotRunError):
        advised(log, run=never, family_column="1e3", skill_tokens=500, **SMALL)
    points = load_study(Path("my-log-1-x-survey.yaml")).points
    catalog = describe("cycle").policies
    fair = {name for name in catalog.names() if not catalog.find(name, Path()).cls.privilege}
    assert {point.at["policy"] for point in points} == fair
    assert {"lru", "nichemem"} <= fair
    assert points[0].schedule.instance.path.name == log.name
    assert points[0].schedule.instance.family_column == "1e3"
    assert points[0].world.instance.skill_tokens == 500


def test_silences_are_counted_in_tasks_and_in_days():
    log = log_of("a" + "b" * 4 + "a" + "b" * 12 + "ac")
    text = advised(log, run=never, dormancy=2).text
    assert "20 tasks of 3 families, from 2024-01-01 to 2024-01-20" in text
    assert "1 came only once" in text
    assert "more than 2 tasks of silence 2 times" in text
    assert "4 to 10 1 1 5 days 11 to 30 1 1 13 days" in text
    assert "The longest silence was 12 tasks (13 days)." in text
    assert "more than 1 week of silence 1 time." in advised(log, run=never, dormancy="1w").text


@pytest.mark.parametrize(
    ("families", "given", "message"),
    [
        ("a" + "b" * 200 + "a", {"rules": 1}, r"has 1 return .* needs 20. Give a log"),
        (TURNS * 3, SMALL, "has 8 returns .* about 3 times as long.$"),
        (TURNS * 12, {}, "has 0 returns .* --dormancy 11.$"),
        (TURNS * 12, {"dormancy": "1y"}, "over 1 year. .* --dormancy 12d.$"),
        ("aabb", {}, "No family fell silent and came back"),
        ("abc", {}, "No family ever came back"),
    ],
)
def test_a_handful_of_returns_gives_no_decision_and_says_what_is_missing(families, given, message):
    advice = advised(log_of(families), run=never, **given)
    assert re.search(message, advice.data["missing"])
    assert f"No decision. {advice.data['missing']}" in advice.text
    assert advice.data["decision"] is None
    assert [path.name for path in Path().iterdir()] == ["log.csv"]
    for dormancy in re.findall(r"--dormancy (\w+)", advice.data["missing"]):
        with pytest.raises(NotRunError):
            advised(run=never, dormancy=int(dormancy) if dormancy.isdigit() else dormancy)


def test_a_time_needs_a_log_with_times_or_a_pace():
    Path("log.csv").write_text("family\n" + "\n".join(TURNS * 2))
    with pytest.raises(OverwinterError, match=r"the log has no times.*--tasks-per-day"):
        advised(dormancy="30d")
    assert advised(dormancy="30d", tasks_per_day=0.25).data["returns"] == 4


def test_active_work_is_the_busiest_that_the_log_has():
    assert FamilySetup(log_of("ab" * 50), {}).world.active_tasks == 12
    assert FamilySetup(log_of("abcdefghij" * 20), {}).world.active_tasks == 5


def test_a_study_that_the_user_has_edited_is_never_replaced():
    log, study = log_of(TURNS * 7), Path("log-survey.yaml")
    for budget in (100, 200):
        with pytest.raises(NotRunError):
            advised(log, budgets=[budget], run=never, **SMALL)
    edited = study.read_text().replace("[200]", "[300]")
    study.write_text(edited)
    with pytest.raises(OverwinterError, match="changes of your own"):
        advised(log, run=never, **SMALL)
    assert study.read_text() == edited
