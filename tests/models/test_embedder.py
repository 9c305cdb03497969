import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.models.embedder import DIMENSIONS, count_tokens, cut, embed

pytestmark = pytest.mark.usefixtures("embedder")


def test_similarities_match_those_that_sentence_transformers_publishes():
    """From the quickstart at sbert.net, for all-MiniLM-L6-v2."""
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    vectors = np.array([embed(text) for text in texts])
    published = [[1, 0.6660, 0.1046], [0.6660, 1, 0.1411], [0.1046, 0.1411, 1]]
    assert vectors @ vectors.T == pytest.approx(np.array(published), abs=1e-4)


def test_an_empty_text_and_a_very_long_one_have_vectors():
    assert embed("").shape == embed("word " * 5000).shape == (DIMENSIONS,)
    assert count_tokens("word " * 5000) == 5000


@given(st.text(max_size=40), st.integers(1, 12))
def test_a_cut_text_is_a_start_of_it_that_fits(text, tokens):
    start = cut(text, tokens)
    assert text.startswith(start)
    assert count_tokens(start) <= tokens
    assert count_tokens(text) > tokens or start == text.rstrip()
