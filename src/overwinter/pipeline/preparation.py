"""What must be there before a study's missing cells can run: data sets, tables and vectors."""

from collections.abc import Hashable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from overwinter.cache.log_tables import write_tables_of
from overwinter.datasets.dataset import DataSet
from overwinter.files import canonical, digest, write_if_changed
from overwinter.layout import Layout
from overwinter.study.grid import Choice, Point
from overwinter.study.study import Study

Receipts = frozenset[Path]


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
        return self._read(*stream, point.policy) | self._by_stream[stream]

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
