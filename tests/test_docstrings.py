"""Every export has a docstring that names its arguments, and the examples in them run."""

import ast
import doctest
import inspect
import re
import sys
import textwrap
from functools import cached_property

import pytest

import overwinter
from overwinter.memory.memory import Memory
from overwinter.worlds.regime.episodes import Episodes

EXPORTS = {name: getattr(overwinter, name) for name in overwinter._EXPORTS}
HANDED_TO_POLICIES = {"Memory": Memory, "Episodes": Episodes}  # only the harness makes these
WITH_EXAMPLES = [
    *("AgentMemory", "BoundedStore", "Clock", "Policy", "ScoredPolicy", "Search", "World"),
    *("find_regimes", "validate_stream", pytest.param("run_study", marks=pytest.mark.integration)),
]


def public_names():
    for name, export in (EXPORTS | HANDED_TO_POLICIES).items():
        yield name, export
        for attribute, member in vars(export).items() if inspect.isclass(export) else ():
            if isinstance(member, property | cached_property):
                member = member.fget if isinstance(member, property) else member.func
            if inspect.isfunction(member) and not attribute.startswith("_"):
                yield f"{name}.{attribute}", member


def written_docstring(thing):
    """From the source, since dataclasses and named tuples make one up if they have none."""
    return ast.get_docstring(ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0])


def arguments(name, thing):
    if name in HANDED_TO_POLICIES or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return set()
    return inspect.signature(thing).parameters.keys() - {"self"}


def test_every_public_name_has_a_docstring_that_explains_its_arguments():
    faults = []
    for name, thing in public_names():
        text = written_docstring(thing)
        if not text:
            faults.append(f"{name} has no docstring")
            continue
        # An argument counts if it heads a line of a list, or stands in backticks in a sentence.
        named = {*re.findall(r"^ +(\w+):", text, re.MULTILINE), *re.findall(r"`(\w+)`", text)}
        faults += [f"{name} does not explain `{each}`" for each in arguments(name, thing) - named]
    assert not faults


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_example_gives_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export = EXPORTS[name]
    names = dict(vars(sys.modules[export.__module__]))
    example = doctest.DocTestParser().get_doctest(export.__doc__, names, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted > 0) == (0, True)


def test_no_example_is_left_out():
    listed = {getattr(each, "values", [each])[0] for each in WITH_EXAMPLES}
    assert {name for name, thing in public_names() if ">>>" in thing.__doc__} == listed
