import pytest
from tutorials import follow

from overwinter import AgentMemory
from overwinter.models.embedders.minilm import count_tokens


@pytest.mark.integration
def test_an_outgrown_file_is_imported_served_and_written_back_within_its_limit(tmp_path):
    follow("tutorials/agent.md", tmp_path)
    source, brief = ((tmp_path / name).read_text() for name in ("MEMORY.md", "BRIEF.md"))
    assert len(brief.splitlines()) < 200 < len(source.splitlines())
    assert 900 < count_tokens(brief) <= 1000
    assert "Monday" in source
    assert "Monday" not in brief
    with AgentMemory(tmp_path / "agent.db", 1000) as memory:
        assert len(memory.notes()) + len(memory.archived()) == 302
