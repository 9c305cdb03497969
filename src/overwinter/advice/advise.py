"""From a log to advice, by whichever method the log allows."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from overwinter.advice.choice import setup_for
from overwinter.advice.families import advise as from_families
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.record import Advice
from overwinter.advice.studies import AdviceRequest
from overwinter.advice.text import advise as from_text
from overwinter.advice.text.journal import journal_setup


def advise(
    log: str, given: Mapping[str, Any], request: AdviceRequest, namespace: str | None = None
) -> Advice:
    """`given` has the log's options and the world's parameters that the user set."""
    setup = journal_setup(log, namespace, given) or setup_for(Path(log), given)
    if isinstance(setup, FamilySetup):
        return from_families.advise(setup, request)
    return from_text.advise(setup, request)
