"""Why a study that follows its lock may still be unable to confirm a claim."""

from collections.abc import Sequence

from overwinter.files import canonical
from overwinter.plugins.loading import is_built_in
from overwinter.study.lock import Registration
from overwinter.study.looks import known_looks, was_seen
from overwinter.study.schema import FIRST_TUNING_SEED, as_seeds
from overwinter.study.study import Study


def why_exploratory(study: Study, registrations: Sequence[Registration]) -> list[str]:
    """The reasons that are known before it runs. The last registration is the one in force."""
    reasons = []
    # Seeds counted from 0 are confirming seeds, even if the count goes past 1000.
    if max(study.seeds) >= FIRST_TUNING_SEED and study.seeds != list(range(len(study.seeds))):
        reasons.append(f"its seeds are tuning seeds, as are all from {FIRST_TUNING_SEED} up")
    elif reason := _known_beforehand(registrations):
        reasons.append(reason)
    if any(log in canonical(study.written.get("tuned")) for log in study.ran_on["logs"]):
        reasons.append("a policy was tuned on one of its logs")
    if study.reruns_one_order:
        reasons.append("a gate rests on reruns of one log's order, which are a single sample")
    if registrations[-1].samples_overlap:
        reasons.append("some of its logs or stretches are mostly the same tasks")
    return reasons


def could_be_tuned_since(study: Study, has_changed: bool) -> bool:
    """Code may change before the first run, but not once anything has shown these seeds.

    A user's code can also change through what it reads. Only studies with locks of their own, which
    are often registered together, may then have run first.
    """
    is_ours = all(is_built_in(source) for part in study.components for source in part.sources)
    if is_ours and not has_changed:
        return False
    looks = known_looks()
    if not has_changed:
        of_studies = (look for look in looks if look.study)
        looks = [look for look in of_studies if look.study == study.name or not look.registered_on]
    return was_seen(study, looks)


def last_unseen(registrations: Sequence[Registration]) -> int | None:
    """The place of the latest registration that was made with no result known on its seeds."""
    for place, each in reversed(list(enumerate(registrations))):
        is_repeat = any(_showed(earlier, each) for earlier in registrations[:place])
        if not (each.followed_a_result or is_repeat):
            return place
    return None


def _known_beforehand(registrations: Sequence[Registration]) -> str | None:
    """An amendment that follows a result holds only if its plan is the one that got that result."""
    start, present = last_unseen(registrations), registrations[-1]
    if start == len(registrations) - 1:
        return None
    if start is None or registrations[start].numbers is None:
        return "its seeds or logs had been run before it was registered"
    judged = (each for each in registrations[start:] if each.numbers)
    if any((each.hash, _files(each)) != (present.hash, _files(present)) for each in judged):
        return "its plan was amended after a result on the same seeds or logs was seen"
    return None


def _showed(earlier: Registration, later: Registration) -> bool:
    """Whether the lock alone proves that the earlier one's result was on the later one's seeds."""
    first, second = (as_seeds(each.plan["grid"]["seed"]) for each in (earlier, later))
    is_shared = _files(earlier) == _files(later) and not set(first).isdisjoint(second)
    return is_shared and earlier.numbers is not None


def _files(registration: Registration) -> list[str]:
    return sorted(set(registration.inputs.values()))
