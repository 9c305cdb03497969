import textwrap
from typing import Annotated

import typer


def check(
    policy: Annotated[str, typer.Argument(metavar="POLICY", help="Such as mine.py:Oldest.")],
    world: Annotated[
        str | None, typer.Option(help="By default, the first world that the policy fits.")
    ] = None,
) -> None:
    """Test that a policy keeps its budget, replays exactly, and survives the edge cases."""
    from overwinter.tools.check import check_policy

    first_met: dict[str, str] = {}
    for finding in check_policy(policy, world):
        print(f"{'FAIL' if finding.fault else 'ok':6}{finding.case}")
        if finding.fault and first_met.setdefault(finding.fault, finding.case) == finding.case:
            print(textwrap.indent(finding.fault, " " * 8))
    if first_met:
        raise typer.Exit(1)
    print(f"{policy} passes every check.")
