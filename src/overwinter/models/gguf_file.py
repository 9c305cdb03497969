"""Turn a checkpoint of SmolLM2 into the file that llama.cpp reads."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from numpy.typing import NDArray

from overwinter.errors import OverwinterError
from overwinter.files import replacing

Weights = NDArray[np.float32]

_TYPE = gguf.GGMLQuantizationType.Q8_0  # on a CPU, several times faster than 16 or 32 bits


def convert(folder: Path, target: Path) -> None:
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    with replacing(target) as partial:
        writer = gguf.GGUFWriter(partial, "llama")
        _add_shape(writer, config)
        _add_tokenizer(writer, config, tokenizer)
        writer.add_chat_template(chat["chat_template"])
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
        for name, weights in _tensors(folder / "model.safetensors"):
            if count := heads.get(name.split(".")[-2]):
                weights = _paired_for_rope(weights, count)
            renamed = str(names.get_name(name, try_suffixes=(".weight",)))
            if weights.ndim == 1:
                writer.add_tensor(renamed, weights)
            else:
                writer.add_tensor(renamed, gguf.quantize(weights, _TYPE), raw_dtype=_TYPE)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: Any) -> None:
    model, added = tokenizer["model"], tokenizer["added_tokens"]
    ids = model["vocab"] | {each["content"]: each["id"] for each in added}
    tokens = sorted(ids, key=ids.get)
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.USER_DEFINED}
    kind_of = {each["content"]: kinds[each["special"]] for each in added}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kind_of.get(each, gguf.TokenType.NORMAL) for each in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in model["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors(path: Path) -> Iterator[tuple[str, Weights]]:
    tensors = dict(safetensors.deserialize(path.read_bytes()))  # type: ignore[no-untyped-call]
    for name, tensor in sorted(tensors.items()):
        if tensor["dtype"] != "BF16":
            raise OverwinterError(f"{path}: {name} is {tensor['dtype']}, and only BF16 is read.")
        # NumPy has no bfloat16, which is the upper half of a float32.
        bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
        yield name, bits.view(np.float32).reshape(tensor["shape"])


def _paired_for_rope(weights: Weights, heads: int) -> Weights:
    """Reorder rows for RoPE: the checkpoint pairs a head's two halves, and llama.cpp neighbours."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return np.stack([halves[:, 0], halves[:, 1]], axis=2).reshape(weights.shape)
