"""From a case log to a decision, in one study: every policy at doubling budgets."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from overwinter.advice.decision import BASELINE
from overwinter.advice.plain import counted, paragraph
from overwinter.advice.studies import conclude, policies_to_try, write_study
from overwinter.advice.text import wording
from overwinter.advice.text.figure import draw_hits
from overwinter.advice.text.hits import YARDSTICK, Hits
from overwinter.advice.text.setup import TextSetup
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.logs.cases import CaseLog
from overwinter.models.embedding import estimate_tokens
from overwinter.study.study import load_study
from overwinter.worlds.cases.script import silences

_SEED = 1000  # it matters only to a policy that draws
_SMALLEST_BUDGET, _BUDGETS = 75, 6
_SHOWN = 5
_LONG_LOG = 20_000


def advise(
    setup: TextSetup,
    target: float,
    policies: Sequence[str],
    budgets: Sequence[int],
    run: Callable[[Path], pd.DataFrame],
) -> Iterator[str]:
    """The report, a part at a time, as each is known. `run` gives a study file's runs table."""
    references, log = policies_to_try(policies), setup.reading
    if setup.notes:
        yield "\n".join(paragraph("Note:", note) for note in setup.notes)
    yield wording.tell_log(setup)
    silence = silences(log)
    if (silence < 0).all():
        return
    yield wording.tell_agent(setup)

    path, tried = Path(f"{setup.name}-advice.yaml"), sorted(set(budgets)) or _doubling(log)
    question = f"Which policy and budget find the most right answers in {setup.path.name}?"
    write_study(path, question, setup, [*references.values(), YARDSTICK], tried, [_SEED], {})
    yield paragraph(
        f"Replaying {counted(len(references), 'policy', 'policies')} at",
        f"{counted(len(tried), 'budget')} ({path}).",
        f"This log is long: --last {_LONG_LOG // 2} gives a quicker answer."
        * (len(log) > _LONG_LOG),
    )
    files = Layout().of(path.stem)
    try:
        hits = Hits(run(path), pd.read_parquet(files.curves))
    except OverwinterError as error:
        offline = " To go on with no download, give --embedder lexical." * (
            "Face Hub" in str(error)
        )
        raise OverwinterError(f"{error}{offline}") from None
    option, study = hits.decide(target), load_study(path)
    wanted = {*hits.policies[: len(policies) + 1 if policies else _SHOWN], option.policy, BASELINE}
    shown = [policy for policy in hits.policies if policy in wanted]
    returns = int((silence > int(setup.world.dormancy)).sum())
    yield wording.tell_hits(hits, "overall", shown, target)
    if returns:
        yield wording.tell_hits(hits, "post_reactivation", shown, target)
    if left_out := wording.tell_left_out(hits, shown, files.runs_csv):
        yield left_out
    lacking = study.runs_without.get(option.policy, [])
    yield wording.tell_decision(hits, option, target, lacking, returns)
    yield conclude(
        study, hits.runs, option, lambda data: draw_hits(hits, shown, option, target, data)
    )


def _doubling(log: CaseLog) -> list[int]:
    """Up to about what all the notes take, in the same steps for every log."""
    whole = sum(estimate_tokens(f"{text} {log.answer_text(t)}") for t, text in enumerate(log.texts))
    steps = max((whole // _SMALLEST_BUDGET).bit_length(), 1)
    return [_SMALLEST_BUDGET << step for step in range(steps)][-_BUDGETS:]
