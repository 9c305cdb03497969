"""The docs' links lead somewhere, and their tables hold what the committed summaries give."""

import re

import pandas as pd
import pytest
from support import ROOT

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


def table(heading):
    """The rows of the table of findings whose header has this text, by their first cell."""
    page = (ROOT / "docs" / "findings.md").read_text("utf-8")
    [block] = [b for b in page.split("\n\n") if b.startswith("|") and heading in b.split("\n")[0]]
    rows = [line.strip("| ").split(" | ") for line in block.splitlines()[2:]]
    assert rows
    return {first.strip("` †‡"): rest for first, *rest in rows}


def means(study, *axes):
    summary = pd.read_csv(ROOT / "results" / study / "summary.csv")
    return summary.set_index(["policy", "metric", *axes])["mean"]


def test_the_table_of_the_first_log():
    mean = means("go_tools", "budget")
    metrics = ("post_reactivation_learned", "active", "overall")
    assert table("4,800: after a return") == {
        policy: [f"{mean[policy, m, budget]:.2f}" for budget in (4800, 19200) for m in metrics]
        for policy in mean.index.levels[0]
    }


def test_the_table_of_both_logs():
    mean = means("arena_logs", "schedule", "budget")
    places = [(log, b) for log in ("golang/tools", "bird strikes") for b in (2400, 4800, 19200)]
    for policy, row in table("Bird strikes").items():
        assert row == [f"{mean[policy, 'overall', *place]:.3f}" for place in places]


def test_the_table_of_crafters_arms():
    mean = means("crafter_many_seeds", "world.agent")
    agents = ("weak", "capable", "strong")
    assert table("Weak") == {
        arm: [f"{22 * mean[arm, 'achievements', agent]:.1f}" for agent in agents]
        + [f"{mean[arm, 'extra_tokens', 'capable']:,.0f}"]
        for arm in mean.index.levels[0]
    }


def test_the_table_of_the_real_model_and_its_prediction():
    real, simulated = means("quirks", "world.guessable"), means("quirks_predicted", "world")
    sides = [side for g in (0, 0.6) for side in ((real, g), (simulated, f"guessable {g}"))]
    assert table("Nothing guessable") == {
        policy: [f"{mean[policy, 'post_reactivation', at]:.2f}" for mean, at in sides]
        for policy in real.index.levels[0]
    }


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


def test_the_table_of_outside_systems():
    mean = means("outside_systems")
    for policy, row in table("Most held").items():
        hits = [f"{mean[policy, metric]:.3f}" for metric in ("overall", "post_reactivation")]
        assert row[:3] == [*hits, f"{mean[policy, 'peak_tokens']:,.0f}"]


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
