"""Turn a Llama-style safetensors checkpoint, such as SmolLM2's, into the file llama.cpp reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors
from numpy.typing import NDArray

from overwinter.errors import OverwinterError
from overwinter.files import replacing
from overwinter.models.checkpoint import Checkpoint, read_checkpoint, unfit

Weights = NDArray[np.float32]

_TYPE = gguf.GGMLQuantizationType.Q8_0  # on a CPU, several times faster than 16 or 32 bits


def convert(folder: Path, target: Path) -> None:
    checkpoint = read_checkpoint(folder)
    config = checkpoint.config
    with replacing(target) as partial:
        writer = gguf.GGUFWriter(partial, "llama")
        _add_shape(writer, config)
        _add_tokenizer(writer, checkpoint)
        names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
        heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
        for name, weights in _tensors(folder / "model.safetensors", _shapes(config)):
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


def _add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Checkpoint) -> None:
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.USER_DEFINED}
    added = {token: kinds[is_special] for token, is_special in checkpoint.added.items()}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(checkpoint.tokens)
    writer.add_token_types([added.get(each, gguf.TokenType.NORMAL) for each in checkpoint.tokens])
    writer.add_token_merges(checkpoint.merges)
    writer.add_bos_token_id(checkpoint.config["bos_token_id"])
    places = (writer.add_eos_token_id, writer.add_eot_token_id, writer.add_eom_token_id)
    for add, token in zip(places, checkpoint.end_tokens, strict=False):  # any of them ends a reply
        add(token)
    writer.add_add_bos_token(False)
    writer.add_chat_template(checkpoint.chat_template)


def _shapes(config: dict[str, Any]) -> dict[str, list[int]]:
    """The shape of every tensor that the checkpoint must have."""
    width, inner, tokens = config["hidden_size"], config["intermediate_size"], config["vocab_size"]
    keys = width // config["num_attention_heads"] * config["num_key_value_heads"]
    layer = {
        "input_layernorm": [width],
        "post_attention_layernorm": [width],
        "self_attn.q_proj": [width, width],
        "self_attn.k_proj": [keys, width],
        "self_attn.v_proj": [keys, width],
        "self_attn.o_proj": [width, width],
        "mlp.gate_proj": [inner, width],
        "mlp.up_proj": [inner, width],
        "mlp.down_proj": [width, inner],
    }
    shapes = {"model.embed_tokens": [tokens, width], "model.norm": [width]}
    if not config.get("tie_word_embeddings"):
        shapes["lm_head"] = [tokens, width]
    for number in range(config["num_hidden_layers"]):
        shapes |= {f"model.layers.{number}.{name}": shape for name, shape in layer.items()}
    return {f"{name}.weight": shape for name, shape in shapes.items()}


def _tensors(path: Path, shapes: dict[str, list[int]]) -> Iterator[tuple[str, Weights]]:
    try:
        tensors = dict(safetensors.deserialize(path.read_bytes()))  # type: ignore[no-untyped-call]
    except (OSError, safetensors.SafetensorError) as error:
        raise OverwinterError(f"cannot read {path}: {error}") from None
    if "lm_head.weight" not in shapes:
        tensors.pop("lm_head.weight", None)  # a copy of the embeddings
    for name in sorted(tensors.keys() | shapes.keys()):
        if name not in tensors or name not in shapes:
            raise unfit(path, f"{name} is {'missing' if name in shapes else 'not expected'}")
        tensor, shape = tensors[name], shapes[name]
        if list(tensor["shape"]) != shape:
            raise unfit(path, f"{name} has the shape {tensor['shape']}, and not {shape}")
        if shape[-1] % gguf.GGML_QUANT_SIZES[_TYPE][0]:
            raise unfit(path, f"the rows of {name} do not divide into blocks of 8-bit weights")
        if tensor["dtype"] != "BF16":
            raise unfit(path, f"{name} is {tensor['dtype']}, and only BF16 is read")
        # NumPy has no bfloat16, which is the upper half of a float32.
        bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
        yield name, bits.view(np.float32).reshape(shape)


def _paired_for_rope(weights: Weights, heads: int) -> Weights:
    """Reorder rows for RoPE: the checkpoint pairs a head's two halves, and llama.cpp neighbours."""
    halves = weights.reshape(heads, 2, -1, weights.shape[1])
    return np.stack([halves[:, 0], halves[:, 1]], axis=2).reshape(weights.shape)
