"""The journal: every write and recall, as a `questions` log."""

from datetime import UTC, datetime

import pytest
from live.notes import fill

from overwinter.live import journal, limits, reading
from overwinter.logs.questions import read_questions
from overwinter.memory.policies.lru import Lru
from overwinter.tables.questions import QuestionOptions


def read(address, part=journal.read):
    with reading.namespaces(str(address)) as found:
        return found["default"].read(lambda: part(found["default"]))


def without_times(log):
    return [{name: v for name, v in row.items() if name not in ("time", "written")} for row in log]


def test_it_has_each_call_with_its_options(opened, address):
    memory, day = opened(), datetime(2024, 2, 29, tzinfo=UTC)
    memory.remember("Roof leaks.", key="roof", metadata={"site": "north"}, written=day)
    late = memory.recall("roof", where={"site": "north"}, archived=True, min_score=0.1, top_k=5)
    memory.remember("Be kind.", key="rule", pinned=True, thread="t", kind="episode")
    memory.report(late, helped=["roof"])
    memory.report(memory.recall("kind", max_tokens=3), success=False)
    memory.remember("Be very kind.", key="rule", cue="tone", answer="kindly")
    memory.restore("roof", pinned=True)
    roof = {"kind": "note", "text": "Roof leaks.", "id": "roof", "metadata": {"site": "north"}}
    rule = {"kind": "note", "id": "rule", "pinned": True}
    asked = {"where": {"site": "north"}, "archived": True, "min_score": 0.1, "top_k": 5}
    assert without_times(log := read(address)) == [
        roof,
        {"kind": "question", "text": "roof", "shown": ["roof"], **asked}
        | {"report": "notes", "evidence": ["roof"], "report_after": 1},
        rule | {"text": "Be kind.", "thread": "t", "note_kind": "episode"},
        {"kind": "question", "text": "kind", "shown": ["rule"], "top_k": 3, "max_tokens": 3}
        | {"report": "outcome", "success": False},
        rule | {"text": "Be very kind.", "cue": "tone", "answer": "kindly"},
        roof | {"restored": True, "pinned": True},
    ]
    assert datetime.fromisoformat(log[0]["written"]) == day < datetime.fromisoformat(log[0]["time"])


def test_its_export_is_a_question_log(on_file, here, tmp_path):
    memory = on_file()
    first, second = fill(memory, 2)
    memory.report(memory.recall("filler number 1"), helped=[second])
    memory.recall("never reported")
    assert here.cli("memory", "agent.db", "--journal", "log.jsonl")[0] == 0
    log = read_questions(tmp_path / "log.jsonl", QuestionOptions())
    assert (log.ids[:2], log.evidence[2:]) == ((first, second), ((1,), ()))


def test_a_forgotten_note_leaves_no_row_and_no_mention(opened, address):
    memory = opened()
    secret, other = memory.remember("The code is 7731."), memory.remember("The lift is slow.")
    memory.report(memory.recall("how do I get in?"), helped=[secret])
    memory.recall("which lift?")
    memory.forget(secret)
    assert [(row["text"], row.get("shown")) for row in read(address)] == [
        ("The lift is slow.", None),
        ("which lift?", [other]),
    ]


def test_a_bounded_journal_starts_with_the_notes_from_before(on_file, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 4)
    memory = on_file(journal=2)
    key = memory.remember("The roof leaks.")
    for number in range(9):
        memory.report(memory.recall(f"roof {number}"), helped=[key])
    first, *rest = read(tmp_path / "agent.db")
    assert (first["id"], first["adopted"]) == (key, True)
    assert [row["evidence"] for row in rest] in ([[key]] * n for n in (2, 3, 4))


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ({"policy": None}, {"policy": "evergreen", "search": "hybrid"}),
        ({"policy": {"type": "ttl", "days": 7}}, {"policy": {"type": "ttl", "days": 7}}),
        ({"policy": Lru}, {"policy": None}),
        ({"policy": "overwinter.memory.policies.lru:Lru"}, {"policy": None}),
    ],
)
def test_the_file_names_built_in_parts_and_never_a_users_code(on_file, tmp_path, given, stored):
    on_file(None, top_k=4, **given)
    usual = {"budget": None, "top_k": 4, "watch": False, "merge": False, "search": None}
    assert read(tmp_path / "agent.db", reading.options) == usual | stored | {"embedder": "lexical"}
