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
    names = {}
    exec(code, names)
    assert "The roof leaks" in names["prompt"]
    assert [note.text for note in names["found"].notes] == ["The roof leaks above the server room."]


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


KEEPING = {"conversations": 4800, "tools": 1200, "citations": 9600, "answers": 1200}


def kept(work, policy, metric="overall", budget=None):
    return means(f"keeping_{work}", "budget")[policy, metric, budget or KEEPING[work]]


def found(work, world, policy="unlimited"):
    return means(f"finding_{work}", "world")[policy, "overall", world]


def test_the_readmes_figures():
    def both(work, between):
        return f"{kept(work, 'evergreen'):.2f} {between} {kept(work, 'lru'):.2f}"

    for sentence in (
        both("conversations", "of the notes needed on conversations, against LRU's"),
        both("tools", "against"),
        both("citations", "against LRU's"),
        f"shows {found('conversations', 'hybrid'):.2f} on those conversations, and plain cosine "
        f"{found('conversations', 'cosine'):.2f}",
    ):
        assert sentence in prose("README.md")


def test_the_manual_is_short():
    written = [page for page in PAGES if page.name != "results.md"]
    assert sum(len(page.read_text("utf-8").split()) for page in written) <= 21_500


def test_the_table_of_what_evergreen_keeps():
    for policy, row in table("Conversations, 4,800 tokens").items():
        held = (f"{kept('answers', policy, metric):.3f}" for metric in ("held", "held_on_return"))
        assert row == [
            *(f"{kept(work, policy):.3f}" for work in list(KEEPING)[:3]),
            " / ".join(held),
        ]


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


def test_the_table_of_hits_and_a_models_success():
    mean = means("cases_acted", "world")
    for policy, row in table("Predicted success").items():
        columns = ("overall", "model"), ("success", "predicted"), ("success", "model")
        assert row == [f"{mean[policy, *column]:.3f}" for column in columns]


def test_the_scores_of_a_models_answers():
    ours, lru, whole = means("answering_conversations").xs("success", level=1)[
        ["evergreen", "lru", "unlimited"]
    ]
    sentence = f"{ours:.3f} under `evergreen`, {lru:.3f} under `lru` and {whole:.3f} with no budget"
    assert sentence in prose("docs/findings.md")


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


def test_the_tables_of_what_hybrid_finds():
    assert table("Search") == {
        world: [f"{found(work, world):.3f}" for work in KEEPING] for world in ("hybrid", "cosine")
    }
    for name, row in table("System").items():
        policy = {"hybrid": "unlimited"}.get(name, name)
        assert row == [f"{means(f'peers_{w}')[policy, 'overall']:.3f}" for w in list(KEEPING)[:3]]
