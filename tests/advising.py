"""`advise` with its studies simulated in this process. The tutorials run the real workflow."""

import json
from typing import NamedTuple

import pandas as pd

from overwinter.advice.advise import Request, advise
from overwinter.advice.choice import setup_for
from overwinter.layout import Layout
from overwinter.study.study import load_study
from overwinter.sweep.simulator import Simulator
from overwinter.sweep.study_cells import cells_of

_STORE = {}


def _results(study):
    simulate, cells = Simulator(), cells_of(study)
    for cell in (cell for cell in cells if cell.key not in _STORE):
        _STORE[cell.key] = simulate(cell)
    return [_STORE[cell.key] for cell in cells]


def simulated(paths, tables_only):
    for path in paths:
        results = _results(study := load_study(path))
        cells = [
            point.at | {"seed": seed, "privilege": point.privilege}
            for point in study.points
            for seed in study.seeds
        ]
        pairs = list(zip(cells, results, strict=True))
        curves = [
            cell | {"curve": name, "x": x, "y": y, "n": n}
            for cell, result in pairs
            for name, curve in result.curves.items()
            for x, y, n in zip(*curve, strict=True)
        ]
        metrics = pd.DataFrame([result.metrics for result in results], dtype=float)
        files = Layout().of(path.stem)
        files.results.mkdir(parents=True, exist_ok=True)
        pd.DataFrame(cells).join(metrics).to_parquet(files.runs)
        pd.DataFrame(curves, columns=[*cells[0], "curve", "x", "y", "n"]).to_parquet(files.curves)


class Advised(NamedTuple):
    text: str  # on one line
    data: dict

    def check(self, name):
        [found] = [each for each in self.data["checks"] if each["name"] == name]
        return found


def advised(log="log.csv", policies=(), budgets=(), target=0.9, namespace=None, **given):
    said = []
    request = Request(target, policies, budgets, simulated, said.append)
    advice = advise(setup_for(log, given, namespace), request)
    data = json.loads(advice.as_json(), parse_constant=_refused)
    return Advised(" ".join(" ".join(said).split()), data)


def _refused(word):
    raise AssertionError(f"{word} is not JSON")
