"""`advise` with its studies simulated in this process. The tutorials run the real workflow."""

import json
from typing import NamedTuple

import pandas as pd
from support import simulate_study

from overwinter.advice.advise import advise
from overwinter.advice.candidates import candidates_from
from overwinter.advice.studies import AdviceRequest
from overwinter.layout import Layout
from overwinter.study.study import load_study


class NotRunError(Exception):
    pass


def never(paths, tables_only):
    raise NotRunError(paths)


def simulated(paths, tables_only):
    for path in paths:
        study, results = load_study(path), simulate_study(path)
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
        pd.DataFrame(curves).to_parquet(files.curves)


class Advised(NamedTuple):
    text: str  # on one line
    data: dict

    def check(self, name):
        [found] = [each for each in self.data["checks"] if each["name"] == name]
        return found


def advised(log="log.csv", policies=(), budgets=(), run=simulated, target=0.9, **given):
    said = []
    request = AdviceRequest(target, candidates_from(policies), budgets, run, said.append)
    data = json.loads(advise(str(log), given, request).as_json(), parse_constant=_refused)
    return Advised(" ".join(" ".join(said).split()), data)


def _refused(word):
    raise AssertionError(f"{word} is not JSON")
