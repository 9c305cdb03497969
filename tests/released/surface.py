"""Every name that a user's program can rely on.

At a release, save what this prints in a new file beside it:

    python tests/released/surface.py > tests/released/surface_2.txt
"""

import dataclasses
import inspect
from pathlib import Path

import typer.main

import overwinter
from overwinter.advice.checks import Check
from overwinter.advice.record import Advice
from overwinter.cli.app import app
from overwinter.pipeline.config import Config
from overwinter.plugins.signature import parameters_of
from overwinter.study.schema import StudyFile
from overwinter.worlds.finding import describe, world_names


def surface():
    return sorted({*_exports(), *_commands(), *_keys(), *_worlds(), *_advice()})


def _exports():
    for name in overwinter._EXPORTS:  # `__all__` lacks those that need another package
        export = getattr(overwinter, name)
        yield f"export {name}{_arguments(export)}"
        if inspect.isclass(export):
            if "Args:" in (export.__doc__ or "") and inspect.isfunction(export.__init__):
                yield f"export {name}.__init__{_arguments(export.__init__)}"
            fields = dataclasses.fields(export) if dataclasses.is_dataclass(export) else ()
            members = {*vars(export), *inspect.get_annotations(export), *(f.name for f in fields)}
            members.update(getattr(export, "_fields", ()))
            for member in (each for each in members if not each.startswith("_")):
                yield f"export {name}.{member}{_arguments(getattr(export, member, None))}"


def _arguments(function):
    """With no closing bracket, so that a signature which has grown still starts the same."""
    if not inspect.isfunction(function):
        return ""
    return "(" + "".join(f"{name}," for name in inspect.signature(function).parameters)


def _commands():
    for name, command in typer.main.get_command(app).commands.items():
        yield f"command {name}"
        for each in command.params:
            flags = [flag for flag in (*each.opts, *each.secondary_opts) if flag.startswith("-")]
            yield from (f"command {name} {flag}" for flag in flags)


def _advice():
    for part in Advice, Check:
        yield from (f"json {part.__name__}.{field.name}" for field in dataclasses.fields(part))


def _keys():
    yield from (f"setting {name}" for name in Config.model_fields if name != "study_files")
    schema = StudyFile.model_json_schema()
    for part, model in {"StudyFile": schema, **schema["$defs"]}.items():
        for key, value in model["properties"].items():
            yield f"key {part}.{key}"
            yield from (f"key {part}.{key}: {choice}" for choice in value.get("enum", ()))


def _worlds():
    for world in world_names():
        about = describe(world)
        yield from (f"{world} parameter {name}" for name in parameters_of(about.simulation))
        yield from (f"{world} metric {name}" for name in about.metrics)
        yield from (f"{world} curve {name}" for name in about.curves)
        yield from (f"{world} figure {name}" for name in about.figures)
        for catalog in (about.policies, about.schedules):
            for name in catalog.names():
                yield f"{world} {catalog.noun} {name}"
                parameters = parameters_of(catalog.find(name, Path()).cls)
                yield from (f"{world} {catalog.noun} {name}.{each}" for each in parameters)


if __name__ == "__main__":
    print(*surface(), sep="\n")
