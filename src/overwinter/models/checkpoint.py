"""Read a checkpoint's settings and tokenizer, and refuse any that is not built like SmolLM2.

Checking `model_type: llama` is not enough: llama.cpp would load most such checkpoints, and silently
compute something else.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json"]
SERVABLE = (
    "This serves HuggingFaceTB/SmolLM2-135M-Instruct, and its 360M and 1.7B sizes. "
    "For other models, use a server of your own."
)
_NUMBERS = (
    *("max_position_embeddings", "hidden_size", "intermediate_size", "num_hidden_layers"),
    *("num_attention_heads", "num_key_value_heads", "vocab_size", "rms_norm_eps", "rope_theta"),
)
_UNSUPPORTED = (
    *("rope_scaling", "rope_parameters", "rope_interleaved", "attention_bias", "mlp_bias"),
    *("sliding_window", "quantization_config", "auto_map"),
)
# What llama.cpp's pre-tokenizer `smollm` does.
_SPLITTING = [
    {"type": "Digits", "individual_digits": True},
    {"type": "ByteLevel", "add_prefix_space": False, "use_regex": True},
]
_MOST_END_TOKENS = 3  # GGUF has slots for the end of a text, a turn and a message


@dataclass(frozen=True)
class Checkpoint:
    config: dict[str, Any]
    tokens: list[str]  # in the order of their ids
    added: dict[str, bool]  # tokens that are never split, and whether each is special
    merges: list[str]
    end_tokens: list[int]
    chat_template: str


def unfit(path: Path, reason: str) -> OverwinterError:
    return OverwinterError(f"{path}: {reason}. {SERVABLE}")


def read_checkpoint(folder: Path) -> Checkpoint:
    config = read_config(folder)
    path = folder / "tokenizer.json"
    try:
        tokens, added, merges = _vocabulary(_json(path), path)
    except (LookupError, TypeError, AttributeError) as error:
        raise unfit(path, f"this is not a tokenizer that can be read ({error!r})") from None
    if len(tokens) != config["vocab_size"]:
        raise unfit(path, f"it has {len(tokens)} tokens, and the model {config['vocab_size']}")

    path = folder / "tokenizer_config.json"
    chat = _json(path)
    if not (isinstance(chat.get("chat_template"), str) and chat["chat_template"].strip()):
        raise unfit(path, "it holds no chat template, or several")
    ends = config.get("eos_token_id")
    ends = list(ends) if isinstance(ends, list) else [ends]
    turn_end = chat.get("eos_token")  # a tuned model's config.json often has only its base model's
    turn_end = turn_end.get("content") if isinstance(turn_end, dict) else turn_end
    if turn_end in tokens and tokens.index(turn_end) not in ends:
        ends.append(tokens.index(turn_end))
    is_token = [
        type(i) is int and 0 <= i < len(tokens) for i in [config.get("bos_token_id"), *ends]
    ]
    if not (all(is_token) and 0 < len(ends) <= _MOST_END_TOKENS):
        raise unfit(
            folder / "config.json",
            f"`bos_token_id` must be a token, and `eos_token_id` 1 to {_MOST_END_TOKENS} tokens",
        )
    return Checkpoint(config, tokens, added, merges, ends, chat["chat_template"])


def read_config(folder: Path) -> dict[str, Any]:
    path = folder / "config.json"
    config = _json(path)
    if config.get("model_type") != "llama":
        raise unfit(path, "it is not built like SmolLM2")
    for name in _UNSUPPORTED:
        if config.get(name):
            raise unfit(path, f"`{name}` is not supported")
    for name in _NUMBERS:
        kinds = (int, float) if name in ("rms_norm_eps", "rope_theta") else (int,)
        if type(config.get(name)) not in kinds or config[name] <= 0:
            raise unfit(path, f"`{name}` is missing, or not a positive number")
    head = config["hidden_size"] / config["num_attention_heads"]
    for name, usual in {"hidden_act": "silu", "head_dim": head, "partial_rotary_factor": 1}.items():
        if config.get(name) not in (None, usual):
            raise unfit(path, f"a `{name}` of {config[name]} is not supported")
    return config


def _vocabulary(tokenizer: Any, path: Path) -> tuple[list[str], dict[str, bool], list[str]]:
    model = tokenizer["model"]
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    splitting = [{k: v for k, v in step.items() if k != "trim_offsets"} for step in steps]
    if model.get("type") != "BPE" or model.get("byte_fallback"):
        raise unfit(path, "its tokenizer is of another kind, such as SentencePiece")
    options = ("ignore_merges", "continuing_subword_prefix", "end_of_word_suffix", "dropout")
    if splitting != _SPLITTING or tokenizer.get("normalizer") or any(map(model.get, options)):
        raise unfit(path, "its tokenizer splits text otherwise than SmolLM2's")
    ids = model["vocab"] | {each["content"]: each["id"] for each in tokenizer["added_tokens"]}
    if sorted(ids.values()) != list(range(len(ids))):
        raise unfit(path, "its tokens' ids have gaps or repeat")
    added = {each["content"]: each["special"] for each in tokenizer["added_tokens"]}
    merges = [each if isinstance(each, str) else " ".join(each) for each in model["merges"]]
    return sorted(ids, key=ids.get), added, merges


def _json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise OverwinterError(f"cannot read {path}: {error}") from None
