import os
from typing import Annotated

import typer


def serve(
    model: Annotated[
        str, typer.Argument(help="One of the SmolLM2 instruct models, by its Hugging Face name.")
    ] = "HuggingFaceTB/SmolLM2-135M-Instruct",
    revision: Annotated[str, typer.Option(help="A commit, branch or tag.")] = "main",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8080,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, every core.")] = None,
) -> None:
    """Install and start a local server with a small open model. Ctrl-C stops it."""
    from overwinter.models.endpoint import URL_VARIABLE, Model
    from overwinter.models.server import server_command

    served, command = server_command(Model(model, revision), port, threads)
    print(f"In a study's world:  model: {served.name}, revision: {served.revision}")
    print(f"Where it runs:       export {URL_VARIABLE}=http://127.0.0.1:{port}/v1", flush=True)
    os.execv(command[0], command)
