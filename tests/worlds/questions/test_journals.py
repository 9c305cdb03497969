import json
import random
from functools import lru_cache
from itertools import product

import numpy as np
import pytest
from question_logs import HOUSE, arm, cell, metrics, note, question

from overwinter import AgentMemory, OverwinterError
from overwinter.live import journal, reading
from overwinter.logs.journals import is_journal
from overwinter.worlds.questions.lookup import Lookup
from overwinter.worlds.questions.play import play
from overwinter.worlds.questions.pools import generated_pool
from overwinter.worlds.questions.schedules.families import Families
from overwinter.worlds.questions.schedules.journal import Journal
from overwinter.worlds.questions.simulation import Questions


def work(memory, seed):
    """Makes every kind of call. Returns the notes that each recall gave."""
    rng, pool, keys, got, waiting = random.Random(seed), generated_pool(), [], [], None
    for step in range(110):
        text = pool.texts[rng.randrange(12) * 100 + rng.randrange(3)] + rng.choice(["", " \n"])
        limits = {"top_k": 1}, {"where": {"site": 1}}, {"min_score": 0.4}, {"max_tokens": 60}, {}
        recall = memory.recall(
            text, archived=step > 70 and rng.random() < 0.4, **rng.choice(limits)
        )
        got.append([(each.key, each.text) for each in recall.notes])
        if waiting:
            memory.report(waiting, helped=waiting.notes[:1])
        waiting = recall if rng.random() < 0.1 else None
        helped = [each for each in recall.notes if rng.random() < 0.4]
        told = {"helped": helped}, {"success": bool(helped)}, {"helped": [], "success": True}, {}
        if (report := rng.choice(told)) and not waiting:
            memory.report(recall, **report)
        more = {
            "cue": rng.choice([None, text]),
            "key": rng.choice([None, None, str(900 - step), *keys[-1:]]),
            "answer": rng.choice([None, None, "x", "NULL"]),
            "kind": rng.choice([None, None, "episode"]),
            "thread": rng.choice([None, f"t{step // 9}"]),
            "metadata": rng.choice([None, {"site": 1}]),
            "pinned": {9: True, 50: True}.get(step, rng.choice([None, False])),
        }
        keys.append(memory.remember(rng.choice([f"{text} Fixed.", "Thanks."]), **more))
        if step == 30:  # a fact that changes back
            memory.remember_many(f"{pool.texts[0]} Ask {n}." for n in ("sales", "legal", "sales"))
        if step == 60:  # an import
            memory.remember_many(pool.texts[5:1200:30])
        if step % 20 == 19 and (archived := [n for n in memory.archived() if not n.answer]):
            memory.restore(archived[-1].key, pinned=step == 39)
    return got


def exported(folder):
    with reading.namespaces(str(folder / "agent.db")) as found:
        rows = found["default"].read(lambda: journal.read(found["default"]))
    return saved(folder, rows)


def saved(folder, rows):
    path = folder / "journal.jsonl"
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return Journal(path)


@pytest.mark.parametrize(
    ("policy", "parts"),
    [
        *((name, {"search": "hybrid"}) for name in ("evergreen", "w_tinylfu", "random")),
        ("lfu", {"search": "hybrid", "merge": True}),
        ("lru", {"search": None}),
    ],
)
def test_the_replay_of_an_agents_own_settings_gives_just_what_it_got(tmp_path, policy, parts):
    options = {"policy": policy, "embedder": "lexical", **parts}
    with AgentMemory(tmp_path / "agent.db", 400, **options) as memory:
        got = work(memory, 1000 + len(policy) + len(parts))
        assert memory.archived()
    world = Questions(embedder="lexical", feedback="notes", infer_evidence=True, **parts)
    script = world.prepare(schedule := exported(tmp_path), 0)
    asked = play(world, script, arm(policy), 400, 0).questions.values()
    assert [[(script.log.ids[n.row], n.text) for n in each.shown] for each in asked] == got
    assert is_journal(schedule.path)
    same = [world.simulate(script, arm(policy), b, 0).metrics["as_recorded"] for b in (400, 40)]
    assert same[0] == 1 > 0.8 > same[1]


def timed(*rows):
    return [{k: v for k, v in row.items() if v} | {"time": "2026-03-01T09:00:00Z"} for row in rows]


def test_missing_evidence_is_the_clear_first_or_the_note_that_was_written_again(tmp_path):
    rows = timed(
        *HOUSE[:3],
        question("is the lift slow"),
        question("quarterly tax"),
        question("which code opens the door", "roof", shown=["door", "roof"], report="notes"),
        question("quarterly tax"),
        note("Ask the porter.", "porter", cue="quarterly tax", answer="porter"),
        question("locked out"),
        note("The porter helps.", "again", cue="locked out", answer="porter"),
    )
    missed = timed(question("roof leaks badly", report="notes"))[0] | {"evidence": []}
    rows += [missed | {"shown": ["lift"]}, missed | {"shown": ["roof"]}]
    log = Questions(embedder="lexical", infer_evidence=True).prepare(saved(tmp_path, rows), 0).log
    needed = [[log.ids[each] for each in log.evidence[row]] for row in log.question_rows]
    assert needed == [["lift"], [], ["roof"], [], ["porter"], ["roof"], []]


def test_a_log_with_nothing_to_infer_has_no_score(log_of):
    log = log_of([*HOUSE[:3], question("quarterly tax")])
    assert metrics(log, "lru", infer_evidence=True) == {"peak_tokens": 9}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"top_k": 0}, "`top_k` cannot be 0"),
        ({"shown": [1]}, "`shown` cannot be"),
        ({"kind": "report"}, "`kind` cannot be 'report'"),
        ({"text": None}, "this row has no `text`"),
        ({"time": "March"}, "'March' is no ISO time"),
        ({"evidence": ["gone"]}, "the evidence 'gone' is the id of no earlier note"),
    ],
)
def test_a_fault_in_a_journal_is_named_with_its_line(tmp_path, fault, message):
    first, second = timed(HOUSE[0], question("roof"))
    with pytest.raises(OverwinterError, match=f"journal.jsonl, line 2: {message}"):
        saved(tmp_path, [first, second | fault]).sample(0)


def test_a_part_of_a_log_is_scored_after_all_that_came_before(log_of):
    assert cell(log_of(HOUSE, first=4), "lru")[1]["time"].tolist() == [3]
    record = cell(log_of(HOUSE, last=2), "lru")[1]
    assert (record["time"].tolist(), record["held"].tolist()) == ([4], [1])


@pytest.mark.parametrize("room", [1, 4, 9])
def test_a_family_log_under_lru_has_the_hits_of_pythons_own_cache(tmp_path, room):
    names = [f"C{'+' * each}" for each in np.random.default_rng(1000).zipf(1.4, 400) % 15]
    (path := tmp_path / "log.csv").write_text("\n".join(["family", *names]))
    cache = lru_cache(room)(str)
    list(map(cache, names))
    result, record = cell(Families(path, skill_tokens=30), "lru", 30 * room, search=Lookup)
    assert record["hit"].sum() == record["held"].sum() == cache.cache_info().hits
    _, y, n = result.curves["progress"]
    assert (len(n), np.dot(y, n)) == pytest.approx((12, cache.cache_info().hits))


@pytest.mark.parametrize("policy", ["belady", "clairvoyant"])
def test_on_a_family_log_the_yardsticks_have_the_most_hits_that_any_choice_has(tmp_path, policy):
    names = np.random.default_rng(1000).choice(list("abcdef"), 80).tolist()
    (path := tmp_path / "log.csv").write_text("\n".join(["family", *names]))
    most = {frozenset(): 0}  # hits, by the two or fewer notes that are held
    for name in names:
        ways = [(held | {name}, hits + (name in held)) for held, hits in most.items()]
        ways.sort(key=lambda way: way[1])
        most = {frozenset(pair): hits for held, hits in ways for pair in product(held, held)}
    _, record = cell(Families(path, skill_tokens=1), policy, 2, search=Lookup)
    assert record["hit"].sum() == max(most.values())


def test_a_yardstick_is_refused_where_the_number_of_tasks_depends_on_it(tmp_path):
    rows = timed(HOUSE[0], HOUSE[0] | {"restored": True}, question("roof", "roof"))
    with pytest.raises(OverwinterError, match="restores notes"):
        cell(saved(tmp_path, rows), "belady")


@pytest.mark.parametrize("policy", ["evergreen", "new_words"])
def test_what_is_kept_of_a_family_log_does_not_depend_on_the_names(tmp_path, policy):
    families, hits = np.random.default_rng(1000).zipf(1.3, 200) % 30, []
    for odd in ("queue {}", "my {} refunds of orders"):
        names = [(odd if each % 2 else "queue {}").format(each) for each in families]
        (path := tmp_path / f"{len(odd)}.csv").write_text("\n".join(["family", *names]))
        record = cell(Families(path), policy, 500, search=Lookup)[1]
        assert record["answer"].tolist() == [names[row] for row in record["time"]]
        hits.append(record["hit"].tolist())
    assert hits[0] == hits[1]
