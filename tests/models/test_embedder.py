import platform
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import require

from overwinter.models.embedders.minilm import DIMENSIONS, count_tokens, cut, embed, embed_all
from overwinter.models.embedding import estimate_tokens

pytestmark = pytest.mark.usefixtures("embedder")


def test_similarities_match_those_that_sentence_transformers_publishes():
    """From the quickstart at sbert.net, for all-MiniLM-L6-v2."""
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = np.array([embed(text) for text in texts])
    published = [[1, 0.6660, 0.1046], [0.6660, 1, 0.1411], [0.1046, 0.1411, 1]]
    assert vectors @ vectors.T == pytest.approx(np.array(published), abs=1e-4)


@pytest.mark.integration
@pytest.mark.skipif(platform.machine() != "x86_64", reason="it emulates an x86 processor")
def test_a_processor_with_only_avx2_gives_the_same_bits():
    require(shutil.which("qemu-x86_64"), "qemu-user is not installed")
    text = "when the stream is closed, do not send any further frames to the peer at all, ever"
    code = f"from {embed_all.__module__} import *; print(embed_all([{text!r}]).tobytes().hex())"
    emulated = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", code]
    there = subprocess.run(emulated, capture_output=True, text=True, check=True).stdout
    assert there.strip() == embed_all([text]).tobytes().hex()


def test_an_empty_text_and_a_very_long_one_have_vectors():
    assert embed("").shape == embed("word " * 5000).shape == (DIMENSIONS,)
    assert count_tokens("word " * 5000) == 5000


@given(st.text(max_size=40), st.integers(1, 12))
def test_a_cut_text_is_a_start_of_it_that_fits(text, tokens):
    start = cut(text, tokens)
    assert text.startswith(start)
    assert count_tokens(start) <= tokens
    assert count_tokens(text) > tokens or start == text.rstrip()


@pytest.mark.parametrize("count", [count_tokens, estimate_tokens])
@pytest.mark.parametrize(
    "piece", ["เครื่อง", "9f3a", "😀", "\u1200", "\0", "\u200b", "\ufffd", "\u0301"]
)
def test_what_a_tokenizer_cannot_spell_or_drops_costs_about_a_token_a_character(count, piece):
    prose, odd = "the card was declined " * 200, piece * 200
    assert count(f"{prose}a{odd}") - count(prose) == pytest.approx(len(odd), rel=0.02)


@pytest.mark.parametrize("count", [count_tokens, estimate_tokens])
@given(st.text(min_size=1, max_size=12) | st.sampled_from([" ", "\n", "a", "\t" * 30 + "a"]))
def test_no_long_text_costs_less_than_a_token_for_8_characters(count, piece):
    assert count(piece * 200) >= len(piece) * 200 / 8


@pytest.mark.parametrize(
    ("text", "counted", "estimated"),
    [
        ("telecommunications", 1, 3),
        ("Café cafe\u0301, s'il vous plaît", 11, 12),
        ("def f():\n" + " " * 16 + "return 1", 7, 7),
        ("thanks 😀😀", 2, 3),
    ],
)
def test_ordinary_text_costs_only_its_tokens(text, counted, estimated):
    assert (count_tokens(text), estimate_tokens(text)) == (counted, estimated)
