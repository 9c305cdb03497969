"""Put a policy, or a part of a world, through the edge cases, and see that it replays exactly."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.errors import InapplicableError, LimitError, OverwinterError
from overwinter.measures import Result, is_measured_time
from overwinter.plugins.catalog import Found
from overwinter.plugins.loading import describe_failure
from overwinter.plugins.signature import parameters_of
from overwinter.study.parameters import instantiate, resolve
from overwinter.sweep.failures import TooSlow, deadline
from overwinter.worlds.description import Description, Trial
from overwinter.worlds.finding import describe, world_names
from overwinter.worlds.world import as_result

_SEED = 1000
_TRIAL_SECONDS = 30
_GLOBAL_RANDOM = "It draws from a global random generator. Use `self.rng`."
_UNSTEADY = (
    "Two runs of one cell gave different results. Set up state in `start`, not on the class or "
    "the module; draw from `self.rng`; and do not rely on the clock or on the order of a set."
)


@dataclass(frozen=True)
class CheckResult:
    case: str
    fault: str | None
    is_fatal: bool = True  # if not, the policy works with a limit


def check_policy(
    reference: str, world: str | None = None, params: Mapping[str, Any] | None = None
) -> Iterator[CheckResult]:
    """`reference` is as in a study file, relative to the current folder."""
    description, found, parameter = _find(reference, world)
    component = resolve(found, params or {}, Path.cwd())
    instantiate(component)
    # Load the class once, unlike a sweep, so that state kept on the class shows as a fault.
    make = component.maker()
    if parameter:  # a part of the world, such as a search, is tried under a plain policy
        names = description.policies.names()
        plain = description.policies.find("lru" if "lru" in names else names[0], Path.cwd()).cls
        for case, trial in description.trials.items():
            with_it = replace(trial, world={**trial.world, parameter: make})
            yield _attempt(case, partial(_try, description, with_it, plain))
        for case, check in description.part_checks.get(parameter, {}).items():
            yield _attempt(case, partial(check, make))
        return
    for case, trial in description.trials.items():
        yield _attempt(case, partial(_try, description, trial, make))
    for case, check in description.checks.items():
        with suppress(InapplicableError):
            yield _attempt(case, partial(check, make))


def _attempt(case: str, check: Callable[[], str | None]) -> CheckResult:
    try:
        with deadline(_TRIAL_SECONDS, "Look for a loop that never ends."):
            return CheckResult(case, check())
    except InapplicableError:
        raise
    except OverwinterError as error:
        return CheckResult(case, str(error))
    except LimitError as error:
        return CheckResult(case, str(error), False)
    except (Exception, SystemExit, TooSlow) as error:
        return CheckResult(case, describe_failure(error))


def _find(reference: str, world: str | None) -> tuple[Description, Found, str]:
    """The class, its world, and the world's parameter that takes it, if it is no policy.

    The world is the named one, or else has the most checks among those that the class fits. If it
    fits none, raise the error of the world with the most policies, as the likeliest meant.
    """
    errors, fitting = [], []
    worlds = map(describe, [world] if world else world_names())
    for description in sorted(worlds, key=lambda each: -len(each.policies.names())):
        parts = {name: each.catalog for name, each in parameters_of(description.simulation).items()}
        for parameter, catalog in ({"": description.policies} | parts).items():
            try:
                if catalog and description.trials:
                    fitting.append((description, catalog.find(reference, Path.cwd()), parameter))
            except OverwinterError as error:
                errors.append(error)
    if fitting:
        return min(fitting, key=lambda each: _misfit(*each[:2]))
    raise errors[0] if errors else OverwinterError(f"the {world} world has no checks.")


def _misfit(description: Description, found: Found) -> tuple[int, int]:
    """A policy that reads text, or which notes helped, cannot run where there is none."""
    needed = {"text", "helped"}.intersection(getattr(found.cls, "requires", ()))
    provided = description.provides(description.simulation(), None) if needed else ()
    return len(needed.difference(provided)), -len(description.trials)


def _try(description: Description, trial: Trial, make: Callable[[], Any]) -> str | None:
    settings = dict(trial.schedule)
    schedule = description.schedules.find(settings.pop("type"), Path.cwd()).cls(**settings)
    world = (description.offline or description.simulation)(**trial.world)
    prepared = world.prepare(schedule, _SEED)

    def run() -> Result:
        return as_result(world.simulate(prepared, make(), trial.budget, _SEED), world)

    runs = [run()]
    before = _global_random_state()  # only now, since a library may draw as it is imported
    runs += [run(), run()]
    if _global_random_state() != before:
        return _GLOBAL_RANDOM
    results = {
        repr([[m for m in run.metrics.items() if not is_measured_time(m[0])], run.curves])
        for run in runs
    }
    return _UNSTEADY if len(results) > 1 else None


def _global_random_state() -> object:
    state: Any = np.random.get_state()  # noqa: NPY002
    return random.getstate(), state[1].tobytes(), state[2]
