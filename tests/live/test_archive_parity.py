"""`recall(archived=True)` is `archive: true`, across restarts and processes."""

import json
import random

import pytest
from question_logs import arm, note, question

from overwinter.live import limits
from overwinter.worlds.questions.play import play
from overwinter.worlds.questions.pools import generated_pool
from overwinter.worlds.questions.schedules.log import Log
from overwinter.worlds.questions.simulation import Questions


def rows_of(seed):
    rng, pool, rows = random.Random(seed), generated_pool(), []
    for step in range(70):
        text = pool.texts[rng.randrange(12) * 100 + rng.randrange(3)]
        if step > 20 and rng.random() < 0.6:
            needed = rng.choice([row for row in rows if row["kind"] == "note"])
            rows.append(question(needed["text"][: rng.choice([20, 99])].strip(), needed["id"]))
        more = {"answer": rng.choice([None, None, "x"]), "thread": rng.choice([None, "t"])}
        rows.append(note(f"{text} {step}", f"n{rng.randrange(60)}", **more))
    return rows


@pytest.mark.parametrize(("policy", "feedback"), [("evergreen", "none"), ("lru", "notes")])
def test_an_agent_gets_and_holds_the_same(on_file, tmp_path, monkeypatch, policy, feedback):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 25)
    rows, path = rows_of(1000), tmp_path / "log.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    world = Questions(embedder="lexical", feedback=feedback, archive=True)
    script = world.prepare(Log(path), 0)
    played = play(world, script, arm(policy), 200, 0).questions
    memories, returns = [on_file(200, policy=policy, search="hybrid") for _ in range(2)], 0
    for row, given in enumerate(rows):
        memory = memories[row // 7 % 2]
        if given["kind"] == "note":
            more = {name: given.get(name) for name in ("answer", "thread")}
            memory.remember(given["text"], key=given["id"], **more)
            continue
        archived, found = memory.archived(), memory.recall(given["text"], archived=True)
        assert [n.text for n in found.notes] == [n.text for n in played[row].shown], f"row {row}"
        assert memory.tokens == played[row].held_tokens
        pairs = zip(found.notes, played[row].shown, strict=True)
        if feedback == "notes":
            memory.report(found, helped=[n for n, of in pairs if script.needs[row][0] in of.facts])
        returns += found.notes[0] in archived and found.notes[0] in memory.notes()
    assert returns
