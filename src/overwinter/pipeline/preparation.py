"""What missing cells need before they can run: data, tables, vectors, models and libraries."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import asdict, dataclass, field
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import overwinter
from overwinter.cache.log_tables import write_tables_of
from overwinter.datasets.dataset import DataSet
from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, write_if_changed
from overwinter.layout import Layout
from overwinter.models import extra
from overwinter.models.cache import has_replies
from overwinter.models.endpoint import Model, connect
from overwinter.pipeline.launch import shipped
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study.grid import Choice, Point
from overwinter.study.study import Study
from overwinter.sweep.cell import Cell

Receipts = frozenset[Path]
_PIN = re.compile(r"^ *- ([\w.-]+)==?([^\s;]+)", re.MULTILINE)


@dataclass
class Preparations:
    """Jobs that fetch, read, check or embed. Each is planned once, and leaves a receipt."""

    layout: Layout
    inputs: dict[str, Receipts] = field(default_factory=dict)  # what each waits for, by name
    _receipts: dict[Hashable, Path] = field(default_factory=dict)
    _by_stream: dict[Hashable, Receipts] = field(default_factory=dict)
    _by_choice: dict[Choice, Receipts] = field(default_factory=dict)
    _data: list[str] = field(default_factory=list)

    def of_point(self, study: Study, point: Point) -> Receipts:
        """The receipts that the point's cells wait for."""
        stream = point.world, point.schedule
        if stream not in self._by_stream:
            self._by_stream[stream] = self._embed(study, point)
        return self._read(*point.choices) | self._by_stream[stream]

    def of_study(self, study: Study) -> list[Path]:
        """A study whose data were absent could be checked only in part, so it is read again."""
        if not study.absent_data:
            return []
        fetched = frozenset(map(self._fetch, study.absent_data))
        return [self._add("check", study.path, {"path": str(study.path)}, fetched)]

    def lines(self) -> list[str]:
        return [f"To download or build: {', '.join(self._data)}."] if self._data else []

    def _fetch(self, data: DataSet) -> Path:
        if ("fetch", data) not in self._receipts:
            self._data.append(data.name)
        return self._add("fetch", data, asdict(data), frozenset())

    def _read(self, *choices: Choice) -> Receipts:
        """Planning has read the logs that are here, so only the others need a job."""
        for choice in (each for each in choices if each not in self._by_choice):
            component, receipts = choice.component, frozenset(map(self._fetch, choice.absent_data))
            if receipts and component.tables:
                read = self._add("read", component.tables, component.as_data(), receipts)
                receipts = frozenset([read])
            else:
                write_tables_of(component, self.layout.tables)
            self._by_choice[choice] = receipts
        return frozenset().union(*(self._by_choice[choice] for choice in choices))

    def _embed(self, study: Study, point: Point) -> Receipts:
        world, schedule = point.world, point.schedule
        texts = study.description.texts(world.instance, schedule.instance)
        if texts is None:
            return frozenset()
        settings = {
            "world": study.world_reference,
            "parts": [world.component.as_data(), schedule.component.as_data()],
        }
        subject, read = (texts.embedder, texts.source), self._read(world, schedule)
        return frozenset([self._add("embed", subject, settings, read)])

    def _add(self, step: str, subject: Hashable, settings: object, inputs: Receipts) -> Path:
        if (step, subject) not in self._receipts:
            text = canonical(settings)
            name = digest(text)[:16]
            files = self.layout.preparation(step, name)
            write_if_changed(files.settings, text)
            files.stamp.unlink(missing_ok=True)
            self._receipts[step, subject], self.inputs[name] = files.stamp, inputs
        return self._receipts[step, subject]


class ModelNeeds:
    def __init__(self, cap: int = 0) -> None:
        self.cap = cap
        self._calls: Counter[Model] = Counter()
        self._uncounted: set[Model] = set()
        self._waiting: dict[Model, Study] = {}

    def count(self, study: Study, model: Model, calls: int | None) -> None:
        self._calls[model] += calls or 0
        if calls is None:
            self._uncounted.add(model)
        self._waiting.setdefault(model, study)

    def lines(self) -> list[str]:
        return [
            f"{model.name}: {self._most(model)}. "
            f"The run stops at {self.cap:,} (`--config max_calls=N`)."
            for model in self._calls
        ]

    def _most(self, model: Model) -> str:
        if model in self._uncounted:
            return "its calls cannot be counted until a data set is fetched"
        return f"at most {self._calls[model]:,} calls, less those that repeat or are cached"

    def check_servers(self) -> list[str]:
        """See that jobs can reach their models, or have cached replies. Returns any notes."""
        notes = []
        for model, study in self._waiting.items():
            try:
                connect(model).check()
            except OverwinterError as error:
                if not has_replies(model):
                    raise OverwinterError(f"{study.path}: {error}") from None
                notes.append(f"only cached replies will work, as {error}")
        return notes


def check_extra(study: Study) -> None:
    """Refuse a study whose `models` libraries are absent, or its cells would look missing."""
    parts = {s for p in study.points for c in (p.world, p.schedule) for s in c.component.sources}
    imported = {name for each in parts for name in fingerprint(each, for_cells=True).libraries}
    needed = imported.intersection(extra.MODULES) | ({"openai"} if study.models else set())
    if absent := sorted(name for name in needed if find_spec(name) is None):
        raise OverwinterError(f"{study.path}: {extra.lacking(', '.join(absent))}")


def prepare_conda(cells: Iterable[Cell]) -> None:
    """Under `--sdm conda`, steps use the environment in envs/overwinter.yaml."""
    _check_versions({part.source for cell in cells for part in cell.parts})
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
