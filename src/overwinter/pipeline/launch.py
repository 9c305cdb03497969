"""The commands that start the workflow from any folder, and that its rules call."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from overwinter.pipeline.layout import Layout

_PACKAGE = Path(__file__).resolve().parents[1]
_PYTHON = [sys.executable, "-P", "-m"]  # -P: a file in the user's folder must not hide a module


def step_command(step: str, layout: Layout) -> list[str]:
    """With a fixed hash seed, a policy that walks a set of strings acts alike in every job."""
    folders = [str(layout.results), str(layout.figures)]
    return ["env", "PYTHONHASHSEED=0", *_PYTHON, "overwinter.pipeline.steps", step, *folders]


def snakemake_command(studies: Sequence[Path], options: Sequence[str]) -> list[str]:
    files = f"study_files={json.dumps([str(path) for path in studies], ensure_ascii=False)}"
    snakemake = [*_PYTHON, "snakemake", "--snakefile", str(_snakefile())]
    return [*snakemake, *_with_config(options, files)]


def _snakefile() -> Path:
    """A wheel carries a copy of the workflow, and a checkout has it at the top."""
    packaged = _PACKAGE / "_workflow" / "Snakefile"
    return packaged if packaged.exists() else _PACKAGE.parents[1] / "Snakefile"


def _with_config(options: Sequence[str], setting: str) -> list[str]:
    """Snakemake keeps only the last `--config`, so the setting joins the user's if there is one."""
    words = [
        word
        for option in options
        for word in (option.split("=", 1) if option.startswith("--config=") else [option])
    ]
    places = [place for place, word in enumerate(words) if word in ("--config", "-C")]
    if not places:
        return [*words, "--config", setting]
    return [*words[: places[-1] + 1], setting, *words[places[-1] + 1 :]]
