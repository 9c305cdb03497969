"""Let `overwinter run --profile NAME` find the cluster profiles that come with the package."""

from collections.abc import Sequence
from importlib.util import find_spec

from overwinter.errors import OverwinterError
from overwinter.pipeline.launch import shipped, split_option

_PLUGINS = {"slurm": "slurm", "generic": "cluster-generic"}


def with_profiles(options: Sequence[str]) -> list[str]:
    words = split_option(options, "--profile")
    return [
        _profile(word) if before == "--profile" and word in _PLUGINS else word
        for before, word in zip(["", *words], words, strict=False)
    ]


def _profile(name: str) -> str:
    from snakemake.cli import get_profile_dir

    if get_profile_dir(name):
        return name  # the user's own, or their site's
    plugin = f"snakemake-executor-plugin-{_PLUGINS[name]}"
    if not find_spec(plugin.replace("-", "_")):
        raise OverwinterError(
            f"--profile {name} needs Overwinter's `{name}` extra: pip install {plugin}"
        )
    return str(shipped("workflow") / "profiles" / name)
