"""Choose the settings to try next. The same history always gives the same settings."""

import itertools
import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.samplers import RandomSampler, TPESampler
from optuna.trial import TrialState, create_trial

from overwinter.files import canonical
from overwinter.study.document import read_value
from overwinter.tuning.arms import Dimension, Interval, Setting

SAMPLER = f"Optuna {optuna.__version__}"

Space = Mapping[str, Dimension]
History = Sequence[tuple[Setting, float | None]]  # with losses; None for a failed trial

_DIGITS = 4  # significant digits, since people read the winning values
_ASKS_A_SETTING = {"guided": 4, "random": 200}  # draws allowed for each new setting


def every_setting(space: Space, most: int) -> list[Setting] | None:
    """List every setting in the space, or return None if there are more than `most`."""
    values: list[Sequence[Any]] = []
    for each in space.values():
        if isinstance(each, Interval) and not (each.is_whole and each.high - each.low < most):
            return None
        values.append(each if isinstance(each, list) else range(int(each.low), int(each.high) + 1))
    if math.prod(map(len, values)) > most:
        return None
    return [dict(zip(space, each, strict=True)) for each in itertools.product(*values)]


def propose(space: Space, history: History, count: int) -> list[Setting]:
    """`count` settings that are not in the history, or as many as can be found."""
    distributions = {name: _distribution(each) for name, each in space.items()}
    seen = {canonical(setting) for setting, _ in history}
    is_guided = sum(loss is not None for _, loss in history) > 1
    fresh: list[Setting] = []
    for way in ("guided", "random") if is_guided else ("random",):
        study = _study(way, space, distributions, history)
        for _ in range(_ASKS_A_SETTING[way] * count):
            if len(fresh) == count:
                break
            trial = study.ask(distributions)
            setting = {name: _value(space[name], trial.params[name]) for name in space}
            if canonical(setting) not in seen:
                seen.add(canonical(setting))
                fresh.append(setting)
    return fresh


def _study(
    way: str, space: Space, distributions: dict[str, BaseDistribution], history: History
) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    seed = len(history)
    if way == "random":
        return optuna.create_study(sampler=RandomSampler(seed))
    with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        # With `constant_liar`, unscored trials count as bad ones, which spreads out a round's
        # trials.
        sampler = TPESampler(seed=seed, n_startup_trials=0, multivariate=True, constant_liar=True)
    study = optuna.create_study(sampler=sampler, direction="minimize")
    for setting, loss in history:
        if (params := _params(space, setting)) is not None:
            # The sampler ignores a failed trial, but keeps away from a pruned one.
            state = TrialState.PRUNED if loss is None else TrialState.COMPLETE
            study.add_trial(
                create_trial(state=state, value=loss, params=params, distributions=distributions)
            )
    return study


def _distribution(dimension: Dimension) -> BaseDistribution:
    if isinstance(dimension, list):  # by position, since Optuna takes no list as a choice
        return CategoricalDistribution(range(len(dimension)))
    if dimension.is_whole:
        return IntDistribution(int(dimension.low), int(dimension.high), dimension.log)
    return FloatDistribution(dimension.low, dimension.high, dimension.log)


def _value(dimension: Dimension, drawn: Any) -> Any:
    if isinstance(dimension, list):
        return dimension[drawn]
    if dimension.is_whole:
        return drawn
    # More digits for a range that is narrow for its size, such as 0.999 to 0.9999.
    size = max(abs(dimension.low), abs(dimension.high))
    digits = _DIGITS + int(math.log10(max(size / (dimension.high - dimension.low), 1)))
    return min(max(read_value(f"{drawn:.{digits}g}"), dimension.low), dimension.high)


def _params(space: Space, setting: Setting) -> dict[str, Any] | None:
    """Convert a setting to Optuna's parameters. Returns None if it lies outside the space."""
    params: dict[str, Any] = {}
    for name, dimension in space.items():
        value = setting.get(name)
        if isinstance(dimension, list):
            if name not in setting or value not in dimension:
                return None
            params[name] = dimension.index(value)
        elif isinstance(value, int | float) and dimension.low <= value <= dimension.high:
            params[name] = value
        else:
            return None
    return params
