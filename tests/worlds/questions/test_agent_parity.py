import random
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest
from question_logs import START, arm, metrics, note, question

from overwinter import AgentMemory, OverwinterError
from overwinter.live import replica
from overwinter.worlds.questions.play import play
from overwinter.worlds.questions.pools import generated_pool
from overwinter.worlds.questions.simulation import Questions


def journal(seed):
    """A log with every kind of row: cues, answers, threads, repeats, new versions, long notes."""
    rng, pool, rows, names = random.Random(seed), generated_pool(), [], []
    for step in range(90):
        text = pool.texts[rng.randrange(12) * 100 + rng.randrange(3)]
        if names and rng.random() < 0.6:
            rows.append(question(text, *rng.sample(names[-8:], min(len(names), rng.randrange(3)))))
        if rng.random() < 0.2:
            continue
        name = rng.choice([f"n{step}", f"n{step}", str(900 - step), None, *names[-1:]])
        more = {"cue": rng.choice([None, text]), "thread": rng.choice([None, f"t{step // 9}"])}
        more["answer"] = rng.choice([None, "x", "y"])
        body = rng.choices([f"{text} Fixed.", "Thanks.", f"{text} " * 12, "w " * 500], [9, 3, 1, 1])
        rows.append(note(body[0].strip(), name, **more))
        names += [name] if name and name not in names else []
    times = (START + timedelta(hours=9 * row) for row in range(len(rows)))
    return [row | {"time": time.isoformat()} for row, time in zip(rows, times, strict=True)]


@pytest.mark.parametrize("feedback", ["none", "outcome", "notes"])
@pytest.mark.parametrize(
    ("policy", "parts"),
    [
        *((name, {"search": "hybrid"}) for name in ("lru", "evergreen", "w_tinylfu", "ttl")),
        ("perennial", {"search": "hybrid"}),
        ("lfu", {"search": "hybrid", "merge": True}),
        ("nichemem", {"search": None}),
    ],
)
def test_an_agent_gets_the_same_notes_as_the_cell(log_of, monkeypatch, policy, parts, feedback):
    rows, clock = journal(1000 + len(policy)), SimpleNamespace(now=0.0)
    monkeypatch.setattr(replica, "time", SimpleNamespace(time=lambda: clock.now))
    world = Questions(embedder="lexical", feedback=feedback, **parts)
    script = world.prepare(log_of(rows), 0)
    played = play(world, script, arm(policy), 400, 0)
    memory = AgentMemory(None, 400, policy=policy, embedder="lexical", **parts)
    keys, refused = {}, 0
    for row, given in enumerate(rows):
        written = datetime.fromisoformat(given["time"])
        clock.now = (written - START).total_seconds()
        if given["kind"] == "note":
            more = {name: given.get(name) for name in ("cue", "answer", "thread")}
            try:
                keys[row] = memory.remember(given["text"], key=given["id"], written=written, **more)
            except OverwinterError:
                refused += 1
            continue
        recall = memory.recall(given["text"])
        expected = [(keys[each.row], each.text) for each in played.questions[row].shown]
        assert [(each.key, each.text) for each in recall.notes] == expected, f"row {row}"
        wanted = set(script.needs[row])
        pairs = zip(recall.notes, played.questions[row].shown, strict=True)
        helped = [each for each, shown in pairs if wanted.intersection(shown.facts)]
        told = {"notes": {"helped": helped}, "outcome": {"success": bool(helped)}}.get(feedback)
        if told and wanted:
            memory.report(recall, **told)
    assert refused
    assert memory.archived()


def test_a_twin_returns_when_the_note_that_stood_for_it_is_replaced(log_of):
    notes = [note("one", "a", answer="x"), note("two", "b", answer="x"), note("new", "a")]
    memory = AgentMemory(None, 300, policy="lru", search="hybrid", merge=True, embedder="lexical")
    for each in notes:
        memory.remember(each["text"], key=each["id"], answer=each.get("answer"))
    assert memory.recall("two").notes[0].key == "b"
    assert metrics(log_of([*notes, question("two", "b")]), "lru", merge=True)["overall"] == 1
