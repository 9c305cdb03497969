"""The commands that help to write a study or a policy."""

import shlex
import shutil
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from overwinter.errors import OverwinterError
from overwinter.files import readable_json
from overwinter.pipeline.launch import shipped

_STARTER = Path(__file__).with_name("starter")


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a study, an example policy and a generated example log, which run as they are."""
    sources = {
        folder / "study.yaml": _STARTER / "study.yaml",
        folder / "mine.py": _STARTER / "mine.py",
        folder / "tickets.csv": shipped("config/studies/logs/generated_tickets.csv"),
    }
    if present := [str(path) for path in sources if path.exists()]:
        raise OverwinterError(f"this would overwrite {', '.join(present)}. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, source in sources.items():
        shutil.copyfile(source, path)
    print(f"Wrote {', '.join(map(str, sources))}. Next:")
    print(f"  cd {shlex.quote(str(folder))}\n  overwinter run study.yaml")


def list_(
    world: Annotated[
        str | None, typer.Argument(metavar="[WORLD]", help="By default, every world.")
    ] = None,
) -> None:
    """Show the worlds, policies, schedules and metrics, with their parameters."""
    from overwinter.study.listing import listing
    from overwinter.worlds.finding import world_names

    print("\n\n".join("\n".join(listing(name)) for name in ([world] if world else world_names())))


def schema() -> None:
    """Print the JSON Schema of study files, for an editor."""
    from overwinter.study.schema import StudyFile

    print(readable_json(StudyFile.model_json_schema()), end="")


def check(
    policy: Annotated[str, typer.Argument(metavar="POLICY", help="Such as mine.py:Oldest.")],
    world: Annotated[
        str | None, typer.Option(help="By default, the first world that the policy fits.")
    ] = None,
    set_: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A parameter, as in a study. Repeatable."),
    ] = None,
) -> None:
    """Test that a policy keeps its budget, replays exactly, and survives the edge cases."""
    from overwinter.study.document import read_value
    from overwinter.sweep.check import check_policy

    pairs = (setting.partition("=") for setting in set_ or [])
    params = {name: read_value(text) for name, _, text in pairs}
    first_met: dict[str, str] = {}
    has_failed = False
    for finding in check_policy(policy, world, params):
        mark = "ok" if not finding.fault else "FAIL" if finding.is_fatal else "limit"
        has_failed |= mark == "FAIL"
        print(f"{mark:6}{finding.case}")
        if finding.fault and first_met.setdefault(finding.fault, finding.case) == finding.case:
            print(textwrap.indent(finding.fault, " " * 8))
    if has_failed:
        raise typer.Exit(1)
    print(f"{policy} passes every check{', with a limit' if first_met else ''}.")
