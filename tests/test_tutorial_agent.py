import re

import pandas as pd
import pytest
from tutorials import follow

from overwinter import AgentMemory


@pytest.mark.integration
def test_the_loop_from_watching_to_a_bound_does_what_the_tutorial_says(tmp_path):
    watched, _, bounded, _ = follow("tutorials/agent.md", tmp_path)
    over, *within = map(int, re.findall(r"of (\d+) tokens", watched + bounded))
    assert over > 2 * 1000
    assert [tokens <= 300 for tokens in within] == [True, True]

    runs = pd.read_csv(tmp_path / "results" / "agent-advice" / "runs.csv")
    hits = runs.groupby(["policy", "budget"])[["overall", "post_reactivation"]].mean()
    small, large = hits.loc["evergreen"].loc[[75, 300]].itertuples()
    assert small.overall > 0.9 * large.overall
    assert small.post_reactivation < 0.5 < large.post_reactivation
    assert hits.loc["lru", "post_reactivation"].max() < 0.5

    with AgentMemory(tmp_path / "agent.db", 300, embedder="lexical") as memory:
        assert memory.why("note-1").state == "held"
        held, archived = (
            sum("order" in note.text for note in notes)
            for notes in (memory.notes(), memory.archived())
        )
    assert archived > 2 * held
