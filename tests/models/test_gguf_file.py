"""A tiny checkpoint is converted rightly."""

import json
import math
import struct

import gguf
import pytest

from overwinter.models.gguf_file import convert

BPE = {"type": "BPE", "vocab": {"<s>": 0, "a": 1, "b": 2, "ab": 3}, "merges": [["a", "b"]]}
ADDED = [{"id": 0, "content": "<s>", "special": True}, {"id": 4, "content": "<e>", "special": True}]
FILES = {
    "config": {
        "model_type": "llama",
        **dict.fromkeys(("hidden_size", "intermediate_size", "max_position_embeddings"), 32),
        **dict.fromkeys(("num_hidden_layers", "num_attention_heads", "num_key_value_heads"), 1),
        "vocab_size": 5,
        "bos_token_id": 0,
        "eos_token_id": 4,
        "tie_word_embeddings": True,
        "rms_norm_eps": 1e-5,
        "rope_theta": 1000,
    },
    "tokenizer": {
        "model": BPE,
        "added_tokens": ADDED,
    },
    "tokenizer_config": {"chat_template": "{{ messages }}", "eos_token": "<e>"},
    "tensors": {
        "embed_tokens": [5, 32],
        **{name: [32] for name in ("norm", "layers.0.input_layernorm")},
        "layers.0.post_attention_layernorm": [32],
        **{f"layers.0.self_attn.{name}_proj": [32, 32] for name in "qkvo"},
        **{f"layers.0.mlp.{name}_proj": [32, 32] for name in ("gate", "up", "down")},
    },
}


def converted(folder):
    files = dict(FILES)
    header, size = {}, 0
    for name, shape in files.pop("tensors").items():
        offsets = [size, size := size + 2 * math.prod(shape)]
        header[f"model.{name}.weight"] = {"dtype": "BF16", "shape": shape, "data_offsets": offsets}
    head, ones = json.dumps(header).encode(), b"\x80\x3f" * (size // 2)
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(head)) + head + ones)
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content))
    convert(folder, folder / "out.gguf")
    return gguf.GGUFReader(folder / "out.gguf")


def test_every_weight_and_token_arrives(tmp_path):
    file = converted(tmp_path)
    assert file.fields["tokenizer.ggml.tokens"].contents() == ["<s>", "a", "b", "ab", "<e>"]
    assert len(file.tensors) == len(FILES["tensors"])
    for tensor in file.tensors:
        assert gguf.dequantize(tensor.data, tensor.tensor_type) == pytest.approx(1, abs=1e-3)
