"""What the missing cells need of real models, found out before any job starts."""

from collections import Counter
from importlib.util import find_spec

from overwinter.errors import OverwinterError
from overwinter.models import extra
from overwinter.models.cache import has_replies
from overwinter.models.endpoint import Model, connect
from overwinter.pipeline import job_environment
from overwinter.plugins.fingerprint import fingerprint
from overwinter.study.study import Study


class ModelNeeds:
    def __init__(self, cap: int = 0, may_use_cluster: bool = True) -> None:
        self.cap, self._may_use_cluster = cap, may_use_cluster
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
        return notes + (job_environment.share() if self._may_use_cluster else [])


def check_extra(study: Study) -> None:
    """Refuse a study whose `models` libraries are absent, or its cells would look missing."""
    parts = {s for p in study.points for c in (p.world, p.schedule) for s in c.component.sources}
    imported = {name for source in parts for name in fingerprint(source).libraries}
    needed = imported.intersection(extra.MODULES) | ({"openai"} if study.models else set())
    if absent := sorted(name for name in needed if find_spec(name) is None):
        raise OverwinterError(f"{study.path}: {extra.lacking(', '.join(absent))}")
