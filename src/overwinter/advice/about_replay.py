"""In words: the log, how it is replayed, and what that cannot show."""

import math
from collections import Counter

from overwinter.advice.candidates import FOR_FAMILIES, Candidate
from overwinter.advice.decision import LEAST_RETURNS
from overwinter.advice.hits import ALL, RETURNS, YARDSTICK, Hits
from overwinter.advice.plain import paragraph, shortened
from overwinter.advice.record import Advice
from overwinter.advice.setup import Setup
from overwinter.advice.studies import Grid
from overwinter.report.quantities import counted
from overwinter.streams.silence import UNITS
from overwinter.streams.stream import name_day
from overwinter.worlds.embedders import embedder_name

NOTHING_REPEATS = (
    "No answer or family comes twice, so there is nothing to remember. Check --answer-column or "
    "--family-column."
)
NOTHING_FOUND = "Even with no budget, no task of this log is shown a note that it clearly needs."
_FEEDBACK = {
    "notes": "which of the shown notes helped",
    "outcome": "whether a task went well, and not which note helped",
    "none": "nothing of how a task went",
}
_SHORTEST_DORMANCY = 3


def tell_log(setup: Setup) -> str:
    log = setup.reading
    if setup.reads_questions:
        notes, questions = len(log.note_rows), len(log.question_rows)
        size = f"{counted(notes, 'note')} and {counted(questions, 'question')}"
    elif setup.basis == "families":
        size = f"{counted(setup.rows, 'task')} of {counted(len(log.names), 'family', 'families')}"
    else:
        size = f"{counted(setup.rows, 'task')} with {counted(len(log.names), 'answer')}"
    if log.start is not None:
        size += f", from {name_day(0, log.start)} to {name_day(log.day[-1], log.start)}"
    return paragraph(f"The log has {size}.")


def tell_agent(setup: Setup) -> str:
    world = setup.world
    learning = f"The agent learns {_FEEDBACK[world['feedback']]} (--feedback)."
    if setup.basis == "families":
        return paragraph(
            f"Each family has one note, of {counted(setup.schedule.skill_tokens, 'token')}",
            "(--skill-tokens). Its first task writes it, and is not scored. A later one is a hit",
            f"if the note is held, and otherwise writes it again. {learning}",
        )
    search = f"the search {world['search']}" if world["search"] else "its own search"
    finding = f"Every policy has {search} (--search), by {embedder_name(world['embedder'])}"
    shown = f"A task is shown {counted(world.get('top_k', 0), 'note')} (--top-k)"
    replaying = {
        "text": f"{shown}, and is a hit if one has its answer. It then leaves a note of its text "
        f"and answer. {learning}",
        "questions": f"{shown}. Each question is a task, and its hit is the share of its evidence "
        f"among them. {learning}",
        "journal": "Each call is replayed as it happened. A recall is a task, and a hit if it is "
        "shown the note that it needed.",
    }
    archive = (
        "Evicted notes are still searched, so a bound loses none. Here a hit is a needed note that "
        "is held, and so at hand for the prompt."
    )
    at_hand = archive if setup.searches_archive else ""
    return paragraph(f"{finding} (--embedder).", replaying[setup.basis], at_hand)


def tell_unbounded(setup: Setup, hits: Hits) -> str:
    inferred = ""
    if setup.world.get("infer_evidence"):
        rows = setup.schedule.sample(0)[1]
        named = sum(row in rows for row in setup.reading.task_rows)
        unscored = sum(row in rows for row in setup.reading.question_rows) - hits.tasks(ALL)
        inferred = (
            f"Reports name the needed note for {counted(named, 'task')}. For "
            f"{hits.tasks(ALL) - named:,} more, it is taken to be the one that the search with no "
            f"budget clearly puts first, or that was written again. {unscored:,} have none, and "
            "are not scored."
        )
    return paragraph(
        inferred,
        f"With no budget, the notes take {hits.peak:,} tokens, and",
        f"{hits.rate(ALL, YARDSTICK).mean:.1%} of tasks are hits.",
        f"{counted(hits.tasks(RETURNS), 'task is a return', 'tasks are returns')}, after a silence",
        f"of over {_dormancy(setup)} (--dormancy).",
    )


def tell_survey(grid: Grid) -> str:
    policies = counted(len(grid.policies), "policy", "policies")
    rows = grid.setup.given.get("first") or grid.setup.rows
    return paragraph(
        f"Survey: {policies} at {counted(len(grid.budgets), 'budget')}, on {rows:,} rows",
        f"({grid.path}).",
    )


def too_few_returns(setup: Setup, hits: Hits) -> str:
    returns, usable = hits.tasks(RETURNS), int(hits.found(RETURNS))
    found = f"has {counted(returns, 'return')} after a silence of over {_dormancy(setup)}"
    if usable < returns:
        found += f", and {usable:,} of them are hits with no budget"
    longer = "Give a log that covers more time"
    if setup.rows == setup.given.get("last"):
        longer = "Take more of the log with --last"
    elif usable and LEAST_RETURNS / usable > 1.5:
        longer = f"Give a log about {math.ceil(LEAST_RETURNS / usable)} times as long"
    silences, found_after = hits.found_by_silence()
    # A silence is rounded, by less than a factor of 2.
    enough = [int(s) // 2 for s in silences if found_after[silences >= s].sum() >= LEAST_RETURNS]
    if enough and enough[-1] >= _SHORTEST_DORMANCY:
        longer += ", or count shorter silences, which say less of rare work: "
        longer += f"--dormancy {enough[-1]}"
    return f"The log {found}. A decision needs {LEAST_RETURNS}. {longer}."


def caveats(setup: Setup, advice: Advice, policy: Candidate) -> list[str]:
    said = ["A hit is a right note in context, and a model may still miss it."]
    if setup.basis == "families":
        said = ["Only keeping was measured: without text, nothing shows whether a note is found."]
        if policy.type not in FOR_FAMILIES:
            said.append(
                f"A real search also shows notes that are not needed. If {policy.name} counts "
                "those as used, as lru and lfu do, it will keep less."
            )
    if setup.basis == "text":
        log = setup.reading
        [(answer, tasks)] = Counter(a for answers in log.answers for a in answers).most_common(1)
        if tasks > len(log) / 2:
            said.append(
                f"{tasks / len(log):.0%} of tasks have the answer "
                f"'{shortened(log.names[answer])}', so hits come easily and say little. A finer "
                "--answer-column would say more."
            )
    if setup.world.get("infer_evidence"):
        said.append(
            "Where the needed note is inferred, the search's own misses go unseen, and "
            "shares come out a few points too high."
        )
    if setup.reads_questions:
        said.append(
            "No lost note is taught again here, so an agent that rewrites them does better."
        )
    if setup.pinned:
        said.append(f"Budgets include {setup.pinned:,} tokens for the pinned notes.")
    room = advice.decision.budget - setup.pinned if advice.decision else math.inf
    if too_large := [tokens for tokens in setup.unpinned_tokens if tokens > room]:
        said.append(
            f"This budget has no room for {counted(len(too_large), 'note')}, of up to "
            f"{max(too_large):,} tokens, which the replay did without. `remember` raises an error "
            "for such a note, so cut long texts first."
        )
    if policy.component.build().most_contexts(2) > 1:
        said.append(
            f"{policy.name} may try several contexts for a task. AgentMemory shows only the first, "
            "so expect less of it there."
        )
    return [*said, "If your work changes, or keeps adding notes that it needs, ask again."]


def _dormancy(setup: Setup) -> str:
    if isinstance(dormancy := setup.world["dormancy"], str):
        number, unit = float(dormancy[:-1]), UNITS[dormancy[-1]][0]
        return f"{number:,g} {unit}{'' if number == 1 else 's'}"
    return counted(dormancy, "row" if setup.reads_questions else "task")
