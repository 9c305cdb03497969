"""What must be there before a study's missing cells can run: data sets, and vectors."""

from collections.abc import Hashable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from overwinter.datasets.dataset import DataSet
from overwinter.files import canonical, digest, write_if_changed
from overwinter.layout import Layout
from overwinter.study.grid import Point
from overwinter.study.study import Study

Receipts = frozenset[Path]


@dataclass
class Preparations:
    """Jobs that fetch, check or embed. Each is planned once, and leaves a receipt."""

    layout: Layout
    inputs: dict[str, Receipts] = field(default_factory=dict)  # what each waits for, by name
    _receipts: dict[Hashable, Path] = field(default_factory=dict)
    _by_stream: dict[Hashable, Receipts] = field(default_factory=dict)
    _data: list[str] = field(default_factory=list)

    def of_point(self, study: Study, point: Point) -> Receipts:
        """The receipts that the point's cells wait for."""
        fetched = frozenset(map(self._fetch, point.absent_data))
        stream = point.world, point.schedule
        if stream not in self._by_stream:
            self._by_stream[stream] = self._embed(study, point)
        return fetched | self._by_stream[stream]

    def of_study(self, study: Study) -> list[Path]:
        """A study whose data were absent could be checked only in part, so it is read again."""
        absent = {data for point in study.points for data in point.absent_data}
        if not absent:
            return []
        fetched = frozenset(map(self._fetch, absent))
        return [self._add("check", study.path, {"path": str(study.path)}, fetched)]

    def lines(self) -> list[str]:
        return [f"To download or build: {', '.join(self._data)}."] if self._data else []

    def _fetch(self, data: DataSet) -> Path:
        if ("fetch", data) not in self._receipts:
            self._data.append(data.name)
        return self._add("fetch", data, asdict(data), frozenset())

    def _embed(self, study: Study, point: Point) -> Receipts:
        world, schedule = point.world, point.schedule
        texts = study.description.texts(world.instance, schedule.instance)
        if texts is None:
            return frozenset()
        settings = {
            "world": study.world_reference,
            "parts": [world.component.as_data(), schedule.component.as_data()],
        }
        fetched = frozenset(map(self._fetch, (*world.absent_data, *schedule.absent_data)))
        return frozenset([self._add("embed", (texts.embedder, texts.source), settings, fetched)])

    def _add(self, step: str, subject: Hashable, settings: object, inputs: Receipts) -> Path:
        if (step, subject) not in self._receipts:
            text = canonical(settings)
            name = digest(text)[:16]
            files = self.layout.preparation(step, name)
            write_if_changed(files.settings, text)
            files.stamp.unlink(missing_ok=True)
            self._receipts[step, subject], self.inputs[name] = files.stamp, inputs
        return self._receipts[step, subject]
