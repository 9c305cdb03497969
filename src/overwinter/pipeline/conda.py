"""Prepare for `--sdm conda`, under which steps use the environment in envs/overwinter.yaml."""

import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import overwinter
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.pipeline.launch import shipped
from overwinter.plugins.fingerprint import fingerprint
from overwinter.sweep.cell import Cell

_PIN = re.compile(r"^ *- ([\w.-]+)==?([^\s;]+)", re.MULTILINE)


def prepare_conda(cells: Iterable[Cell]) -> None:
    components = {each for cell in cells for each in (cell.world, cell.schedule, cell.policy)}
    _check_versions({component.source for component in components})
    _lend_package(Layout().package)


def _check_versions(sources: set[str]) -> None:
    """A cell's key holds this environment's library versions, so conda's must be the same."""
    environment = shipped("envs") / "overwinter.yaml"
    pins = {(_plain(name), version) for name, version in _PIN.findall(environment.read_text())}
    distributions = metadata.packages_distributions()
    for source in sorted(sources):
        for module, version in fingerprint(source).libraries.items():
            wanted = {(_plain(name), version) for name in distributions.get(module, [module])}
            if version != "absent" and not wanted & pins:
                raise OverwinterError(
                    f"{source} is planned with {module} {version}, which {environment} does not "
                    "have. Make the two agree, or run without `--sdm conda`."
                )


def _lend_package(folder: Path) -> None:
    """Link this package and its metadata into `folder`, so that conda sees no other library."""
    package = Path(overwinter.__file__).parent
    listed = metadata.files("overwinter") or []
    about = next(Path(file.locate()).parent for file in listed if file.name == "METADATA")
    folder.mkdir(parents=True, exist_ok=True)
    for link in folder.iterdir():
        link.unlink()
    for target in (package, about):
        (folder / target.name).symlink_to(target.resolve())


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
