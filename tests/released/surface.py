"""Every public name, spelt as in `documented.txt`.

That file lists the names that a release's user docs showed, which later releases must keep. At a
release, add to it the lines printed here whose names the docs now show.
"""

import dataclasses
import inspect
from pathlib import Path

import typer.main

import overwinter
from overwinter.advice.record import Advice, Check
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
        yield from _with_arguments(name, export)
        if inspect.isclass(export):
            if "Args:" in (export.__doc__ or "") and inspect.isfunction(export.__init__):
                yield from _with_arguments(f"{name}.__init__", export.__init__)
            fields = dataclasses.fields(export) if dataclasses.is_dataclass(export) else ()
            members = {*dir(export), *inspect.get_annotations(export), *(f.name for f in fields)}
            for member in (each for each in members if not each.startswith("_")):
                yield from _with_arguments(f"{name}.{member}", getattr(export, member, None))


def _with_arguments(name, value):
    """A function has a line for its required arguments, in order, and one for each optional one."""
    yield f"export {name}"
    if inspect.isfunction(value):
        named = inspect.signature(value).parameters.values()
        named = [each for each in named if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]
        required = [e.name for e in named if e.default is e.empty and e.name != "self"]
        yield f"export {name}({', '.join(required)})"
        yield from (f"export {name}({e.name}=)" for e in named if e.default is not e.empty)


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
