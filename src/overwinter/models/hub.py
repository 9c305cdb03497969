"""Model files from the Hugging Face Hub, or from its cache on this machine."""

from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.models.endpoint import Model
from overwinter.models.extra import needing_extra


def download(model: Model, names: list[str]) -> Path:
    """Download files, and return their folder, named after the commit. Cached ones work offline."""
    with needing_extra():
        from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(model.name, name, revision=model.revision) for name in names]
    except Exception as error:  # the hub's errors and its HTTP library's have no common base
        reason = str(error).strip().partition("\n")[0]
        raise OverwinterError(f"cannot get {model} from the Hugging Face Hub: {reason}") from None
    return Path(paths[0]).parents[names[0].count("/")]
