"""What follows a decision: the lines for an agent, the figure, and the report."""

import json
import shlex
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from overwinter.advice.candidates import Candidate
from overwinter.advice.options import Option
from overwinter.advice.record import Advice
from overwinter.advice.studies import AdviceRequest
from overwinter.files import write_atomically
from overwinter.layout import Layout
from overwinter.pipeline.steps import publish
from overwinter.report.data import StudyData
from overwinter.report.figures import save_figure
from overwinter.study.study import Study

_WIDTH = 92


def tell_agent_lines(
    advice: Advice, policy: Candidate, budget: int, settings: Mapping[str, Any]
) -> str:
    """`settings` are AgentMemory's other arguments, as the decision was measured with them.
    An embedder of None is the user's own function."""
    if policy.component.build().most_contexts(2) > 1:
        advice.caveats.append(
            f"{policy.name} was measured trying several contexts for some tasks. AgentMemory shows "
            "only the first, so expect less of it there."
        )
    chosen = {"type": policy.type, **policy.parameters} if policy.parameters else policy.type
    arguments = {"path": "agent.db", "budget": budget, "policy": chosen, **settings}
    written = [f"{name}={_python(value)}" for name, value in arguments.items()]
    written[0] = _python(arguments["path"])
    call = f"memory = AgentMemory({', '.join(written)})"
    if len(call) > _WIDTH:
        call = f"memory = AgentMemory(\n    {', '.join(written)}\n)"
    advice.agent_memory, advice.code = arguments, f"from overwinter import AgentMemory\n{call}"
    code = [f"    {line}" for line in advice.code.splitlines()]
    merging = "Give `remember` each note's `answer=`, so that notes which repeat can be merged."
    return "\n".join(["In your agent:", "", *code, "", merging])


def conclude(
    advice: Advice,
    request: AdviceRequest,
    study: Study,
    runs: pd.DataFrame,
    option: Option,
    draw: Callable[[StudyData], Figure],
) -> str:
    """Draws the figure, opens the report with the advice, and says what to look at next."""
    request.run([study.path], False)  # the report opens on the study that was planned last
    layout, axes = Layout(), list(study.axes)
    files = layout.of(study.name)
    data = StudyData(study.labels, study.evidence, axes, {}, runs, pd.DataFrame(), files.curves)
    figure = save_figure(lambda: draw(data), files.figures, "advice")
    advice.study, advice.figure = str(study.path), str(figure)
    write_atomically(files.decision, advice.as_json() + "\n")
    if layout.report.exists():
        publish.run(layout, "")
    choice = ["--policy", option.policy, "--budget", str(option.budget)]
    command = shlex.join(["overwinter", "explain", str(study.path), *choice])
    return f"Figure: {figure}\nTo see what it loses, and when: {command}"


def _python(value: object) -> str:
    if value is None:
        return "your_embedder"
    is_plain = isinstance(value, str) and value.isprintable()
    return json.dumps(value, ensure_ascii=False) if is_plain else repr(value)
