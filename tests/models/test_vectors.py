import threading
from dataclasses import replace

import numpy as np
import pytest
from support import write_study

from overwinter.errors import OverwinterError
from overwinter.models.embedding import Embedder, estimate_tokens
from overwinter.models.vectors import embedded
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study.study import load_study
from overwinter.sweep.study_cells import cells_of
from overwinter.worlds.cases.pools import generated_pool
from overwinter.worlds.embedders import load_embedder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OVERWINTER_VECTOR_CACHE", str(tmp_path / "vectors"))
    return tmp_path / "vectors"


def counting(asked):
    def embed(texts):
        asked.extend(texts)
        return [[len(text), 1] for text in texts]

    return Embedder("counting", "1", embed)


def test_no_text_is_embedded_twice():
    asked, steps = [], []
    embedded(counting(asked), ["a", "bb", "a"])
    vectors, tokens = embedded(counting(asked), ["c c", "bb"], progress=lambda *s: steps.append(s))
    assert (asked, steps, tokens.tolist()) == (["a", "bb", "c c"], [(1, 1)], [2, 1])
    assert vectors == pytest.approx(np.array([[3, 1] / np.sqrt(10), [2, 1] / np.sqrt(5)]))


def test_jobs_that_start_together_share_the_work():
    asked, texts = [], [str(number) for number in range(3000)]
    jobs = [threading.Thread(target=embedded, args=(counting(asked), texts)) for _ in range(3)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, jobs))
    assert sorted(asked) == sorted(texts)


@pytest.mark.parametrize("place", [0, 700, -1])
def test_a_damaged_file_is_embedded_again(cache, place):
    asked, texts = [], ["a" * n for n in range(1, 20)]
    before = embedded(counting(asked), texts).vectors
    [file] = cache.glob("*/*.npz")
    content = file.read_bytes()
    file.write_bytes(content[:place] + b"\xff" * 200 + content[place + 200 :] * (place > 0))
    assert np.array_equal(embedded(counting(asked), texts).vectors, before)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 0]], "one row of numbers for each text"),
        ([[1, 0], [1]], "all of one width"),
        (None, "it gave None"),
        ([[1, 0], [np.nan, 0]], "not finite, for 'bb'"),
        ([[0, 0], [1, 0]], "only zeros"),
    ],
)
def test_bad_vectors_are_refused_and_not_cached(cache, rows, cause):
    with pytest.raises(OverwinterError, match=cause):
        embedded(Embedder("mine", "1", lambda _: rows), ["a", "bb"])
    assert not list(cache.glob("*/*.npz"))


@pytest.mark.usefixtures("embedder")
def test_minilm_gives_the_same_vectors_whatever_the_batch():
    texts, minilm = generated_pool().texts[::60], load_embedder("minilm")
    alone = np.concatenate([minilm.embed([text]) for text in texts])
    assert np.abs(minilm.embed(texts) - alone).max() <= 1e-6


def test_the_lexical_vectors_are_those_that_caches_hold():
    # If this fails, the embedder has changed, and needs a new version.
    lexical = load_embedder("lexical")
    card, cards, other, marks = lexical.embed(["Card", "cards", "日本語", "?!"])
    assert (lexical.version, np.flatnonzero(card).tolist()) == ("1", [38, 114, 274, 280, 334])
    assert card @ cards > 0.4 > abs(card @ other) + abs(card @ marks)
    assert estimate_tokens("fix lib/url.c") == 6


def test_a_users_function_is_keyed_and_cached_by_its_code(tmp_path):
    grid = {"policy": "lru", "schedule": "cyclic", "budget": 99, "seed": 1}
    world = {"type": "cases", "embedder": "mine.py:embed"}
    study, found = write_study(tmp_path / "s.yaml", {"world": world, "grid": grid}), []
    for row in ("[1, 0]", "[0, 1]", "[1 / 0]"):
        (tmp_path / "mine.py").write_text(f"def embed(texts):\n    return [{row} for _ in texts]")
        fingerprint.cache_clear()
        [cell] = cells_of(load_study(study))
        try:
            vector = embedded(load_embedder(cell.world.build().embedder), ["a"]).vectors[0].tolist()
        except OverwinterError as error:
            vector = str(error)
        found.append((cell.key, vector))
    assert len({key for key, _ in found}) == 3
    assert [vector for _, vector in found[:2]] == [[1, 0], [0, 1]]
    assert 'mine.py", line 2' in found[2][1]


def test_old_counts_of_tokens_are_made_again_without_embedding(cache):
    asked, texts = [], ["a", "b" + " " * 800 + "c"]
    before = embedded(counting(asked), texts).vectors
    [file] = cache.glob("*/*.npz")
    with np.load(file) as new:
        old = {"format": 1, "keys": new["keys"], "vectors": new["vectors"], "tokens": [1, 2]}
    np.savez(file, **old)
    vectors, tokens = embedded(counting(asked), texts[::-1])
    assert (asked, tokens.tolist()) == (texts, [102, 1])
    assert np.array_equal(vectors, before[::-1])
    assert embedded(replace(counting(asked), count_tokens=None), texts).tokens.tolist() == [1, 102]
