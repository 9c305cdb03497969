"""The docs' links lead somewhere, their examples run, and their figures match committed results."""

import re

import pandas as pd
import pytest
from support import ROOT
from tutorials import blocks_of

PAGES = [ROOT / "README.md", ROOT / "config" / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_its_heading(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readmes_lines_put_a_note_in_an_agents_memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [code] = [text for language, text in blocks_of("../README.md") if language == "python"]
    first, second = {}, {}
    exec(code, first)
    exec(code, second)
    assert not first["recall"].notes
    assert [note.text for note in second["recall"].notes] == ["Lift the travel block."]


def table(heading, page="findings.md"):
    """The rows of the table whose header has this text, by their first cell."""
    blocks = (ROOT / "docs" / page).read_text("utf-8").split("\n\n")
    [block] = [b for b in blocks if b.startswith("|") and heading in b.split("\n")[0]]
    rows = [line.strip("| ").split(" | ") for line in block.splitlines()[2:]]
    assert rows
    return {first.strip("` †‡"): rest for first, *rest in rows}


def means(study, *axes):
    summary = pd.read_csv(ROOT / "results" / study / "summary.csv")
    return summary.set_index(["policy", "metric", *axes])["mean"]


def prose(page):
    return " ".join((ROOT / page).read_text("utf-8").split())


def by_search(metric, budget, merge):
    summary = pd.read_csv(ROOT / "results/keeping_and_finding/summary.csv", keep_default_na=False)
    rows = summary[summary["world.merge"] == merge].query("metric == @metric and budget == @budget")
    return rows.pivot(index="policy", columns="world.search", values="mean")


def test_the_readmes_figures():
    hits, text = by_search("overall", 4800, True)["hybrid"], prose("README.md")
    returns = by_search("post_reactivation", 1200, True)["hybrid"]
    plain, rivals = by_search("overall", 4800, False), hits.index.drop(["evergreen", "unlimited"])
    for sentence in (
        f"from {plain.loc['unlimited', 'null']:.2f} of tasks to {hits['unlimited']:.2f}",
        f"for {hits['evergreen']:.2f}, the best rival for {hits[rivals].max():.2f}, and LRU for "
        f"{hits['lru']:.2f}.",
        f"note for {returns['evergreen']:.2f} of the tasks that return after a long silence",
        f"{returns[rivals].max():.2f} for the best rival and {returns['unlimited']:.2f} with no",
    ):
        assert sentence in text


def test_the_table_of_keeping_and_finding():
    def cell(policy, search, budget, merge):
        tables = (by_search(m, budget, merge) for m in ("overall", "post_reactivation"))
        return " / ".join(f"{each.loc[policy, search]:.3f}" for each in tables)

    columns = [("null", 4800, False), *(("hybrid", 4800, m) for m in (False, True))]
    for policy, row in table("Its own search").items():
        assert row == [cell(policy, *each) for each in [*columns, ("hybrid", 1200, True)]]


def test_nichemems_score_on_the_first_log():
    mean = means("go_tools", "budget").xs(("overall", 4800), level=(1, 2))
    sentence = f"scores {mean['nichemem']:.2f} against LRU's {mean['lru']:.2f}"
    assert sentence in prose("docs/replications/nichemem.md")


def test_the_table_of_crafters_arms():
    mean = means("crafter_many_seeds", "world.agent")
    agents = ("weak", "capable", "strong")
    assert table("Weak", "replications/reminders.md") == {
        arm: [f"{22 * mean[arm, 'achievements', agent]:.1f}" for agent in agents]
        + [f"{mean[arm, 'extra_tokens', 'capable']:,.0f}"]
        for arm in mean.index.levels[0]
    }


def test_the_table_of_the_real_model_and_its_prediction():
    real, simulated = means("quirks", "world.guessable"), means("quirks_predicted", "world")
    sides = [side for g in (0, 0.6) for side in ((real, g), (simulated, f"guessable {g}"))]
    for policy, row in table("Nothing guessable", "replications/nichemem.md").items():
        assert row == [f"{mean[policy, 'post_reactivation', at]:.2f}" for mean, at in sides]


def test_the_table_of_real_text():
    sides = [means(study, "budget") for study in ("histories", "banking77")]
    for policy, row in table("Banking77").items():
        metrics = ("overall", "post_reactivation")
        assert row == [f"{mean[policy, m, 4800]:.3f}" for mean in sides for m in metrics]


def test_the_table_of_simulated_and_real_leads():
    def leads(scores):
        return (100 * (scores - scores.loc["lru"])).map("{:+.1f}".format)

    real = leads(means("histories_ranking", "schedule").xs("overall", level=1).unstack())
    by_log = means("histories_predicted", "schedule", "world").xs("overall", level=1)
    six = leads(by_log.drop("golang/tools", level=1).groupby(["policy", "world"]).mean().unstack())
    one = leads(by_log.xs("golang/tools", level=1).unstack())
    for policy, row in table("Lead over `lru`").items():
        assert row[::2] == [", ".join(simulated.loc[policy]) for simulated in (six, one)]
        assert row[1::2] == real.loc[policy, ["six histories", "golang/tools"]].tolist()


def test_the_table_of_questions():
    rows = table("conversations", "methods/questions.md")
    del rows["With a budget of"]
    for arm, row in rows.items():
        policy, _, world = arm.partition("`, ")
        studies = ("conversations", "citations", "seasons")
        found = [
            means(f"{each}_search", "world")[policy, "overall", world]
            if world
            else means(each)[policy, "overall"]
            for each in studies
        ]
        assert row == [f"{mean:.3f}" for mean in found]


def test_the_table_of_evergreen():
    usual = [
        means(name, "budget", "world.feedback") for name in ("evergreen", "evergreen_banking77")
    ]
    histories, queries = (mean.xs((4800, "notes"), level=(2, 3)) for mean in usual)
    for policy, row in table("Sixteen histories").items():
        assert row == [
            f"{mean[policy, 'overall']:.3f} / {mean[policy, 'post_reactivation']:.3f}"
            for mean in (histories, means("evergreen_lexical"), queries)
        ]
