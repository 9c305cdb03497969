"""A local llama.cpp server for a small open model, installed apart from Overwinter itself."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest
from overwinter.models.endpoint import Model
from overwinter.models.extra import needing_extra
from overwinter.models.hub import download

# llama.cpp would load most other checkpoints too, and silently compute something else.
_MODELS = [f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")]
_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
_PACKAGE = "llama.cpp=9222"
_INSTALLERS = ("micromamba", "mamba", "conda")
_CONTEXT_TOKENS = 4096


def server_command(model: Model, port: int, threads: int | None) -> tuple[Model, list[str]]:
    """Fetch what is missing. Returns the model, pinned to a commit, and the command to serve it."""
    if model.name not in _MODELS:
        raise OverwinterError(
            f"this serves {', '.join(_MODELS)}. For {model.name}, use a server of your own."
        )
    _check_free(port)
    model = Model(model.name, download(model, ["config.json"]).name)
    command = [_program(), "--model", str(_weights(model)), "--alias", str(model)]
    command += ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", str(_CONTEXT_TOKENS)]
    # Requests queue for one slot: batched together, each would change the others' rounding.
    command += ["--parallel", "1", "--cache-ram", "0", "--log-verbosity", "1"]
    return model, command + (["--threads", str(threads)] if threads else [])


def _check_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise OverwinterError(f"cannot use port {port}: {reason}. Give another --port.") from None


def _home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "overwinter"


def _program() -> str:
    environment = _home() / _PACKAGE.replace("=", "-")
    installed = environment / "bin" / "llama-server"
    if found := shutil.which("llama-server") or shutil.which(installed):
        return found
    installer = next(filter(None, map(shutil.which, _INSTALLERS)), None)
    if installer is None:
        raise OverwinterError(
            "put llama.cpp's `llama-server` on the PATH, or else one of "
            f"{', '.join(_INSTALLERS)}, with which this installs it."
        )
    print(f"Installing {_PACKAGE} from conda-forge in {environment}", file=sys.stderr)
    build = "=cpu*" if sys.platform == "linux" else ""  # or it may fetch gigabytes of CUDA
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    done = subprocess.run([installer, "create", *options, "-p", environment, _PACKAGE + build])
    if done.returncode:
        raise OverwinterError(f"{installer} could not install {_PACKAGE}: see above.")
    return str(installed)


def _weights(model: Model) -> Path:
    path = _home() / f"{model.name.rpartition('/')[2]}-{digest(canonical(model))[:12]}.gguf"
    if not path.exists():
        with needing_extra():
            from overwinter.models.gguf_file import convert

        convert(download(model, _FILES), path)
    return path
