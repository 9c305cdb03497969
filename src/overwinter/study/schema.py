"""The shape of a study file. The JSON Schema for editors is generated from these models."""

from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from overwinter.study.figures import Figure
from overwinter.study.gates import Gate
from overwinter.study.tuning import Direction, Space, TunedOrNot, check_records, policy_name
from overwinter.study.validation import StrictModel, Text, as_list, validate

MOST_CELLS = 2_000_000
FIRST_TUNING_SEED = 1000
ENOUGH_SEEDS = 24  # to confirm on. Half as many miss a one-in-ten failure 28% of the time.
PARAMETER_AXES = ("world.", "schedule.", "policy.")

Seed = Annotated[int, Field(ge=0, lt=2**63)]
Budget = Annotated[int, Field(ge=1, lt=2**63)]


class Variant(StrictModel):
    """A named set of parameters. Any key but `name` sets a parameter."""

    model_config = ConfigDict(extra="allow")

    name: Annotated[Text, Field(min_length=1)] | None = None
    """What tables, gates and figures call it."""

    @classmethod
    def allows(cls, key: str) -> bool:
        return True

    @property
    def params(self) -> dict[str, Any]:
        return self.model_extra or {}


class Item(Variant):
    """A world, a policy or a schedule. Any other key sets a parameter."""

    type: str
    """A built-in name, `file.py:Class` or `module:Class`."""


def as_item(value: Any) -> Any:
    return {"type": value} if isinstance(value, str) else value


ItemOrName = Annotated[Item, BeforeValidator(as_item, json_schema_input_type=str | Item)]
Items = Annotated[
    list[ItemOrName],
    Field(min_length=1),
    BeforeValidator(as_list, json_schema_input_type=ItemOrName | list[ItemOrName]),
]


class SeedRange(StrictModel):
    start: Seed = Field(0, alias="from")
    count: int = Field(ge=1, le=MOST_CELLS)


def as_seeds(value: Any) -> Any:
    if isinstance(value, list):
        return value
    seeds = SeedRange.model_validate(value if isinstance(value, dict) else {"count": value})
    return list(range(seeds.start, seeds.start + seeds.count))


Seeds = Annotated[
    list[Seed],
    Field(min_length=1),
    BeforeValidator(as_seeds, json_schema_input_type=int | list[Seed] | SeedRange),
]


class Grid(StrictModel):
    """Every combination of these values is a cell. `world.NAME` and the like vary a parameter."""

    model_config = ConfigDict(
        extra="allow",
        json_schema_extra={
            "patternProperties": {r"^(world|schedule|policy)\.": {}},
            "additionalProperties": False,
        },
    )

    policy: Items
    schedule: Items = []
    """Required, except in a world of your own."""
    budget: Annotated[
        list[Budget],
        Field(min_length=1),
        BeforeValidator(as_list, json_schema_input_type=Budget | list[Budget]),
    ]
    seed: Seeds
    """A count from 0, a list, or `{from: 1000, count: 24}`."""
    world: Annotated[
        list[Variant], BeforeValidator(as_list, json_schema_input_type=Variant | list[Variant])
    ] = []
    """Named sets of the world's parameters, if you do not want every combination."""

    @classmethod
    def allows(cls, key: str) -> bool:
        return key.startswith(PARAMETER_AXES)

    @property
    def parameter_axes(self) -> dict[str, list[Any]]:
        return {axis: as_list(values) for axis, values in sorted((self.model_extra or {}).items())}


class Tune(StrictModel):
    """A search for the policies' parameters, which `overwinter tune` runs."""

    metric: Text
    direction: Direction | None = None
    """By default, a metric that the world declares a cost is minimized, and any other maximized."""
    trials: int = Field(ge=2, le=1000)
    """The number of trials for each policy with a space. The first is its setting in the grid."""
    seed: Seeds
    """As in the grid. A count starts at 1000, or at 0 if each seed is a log or part of one."""
    schedule: Items | None = None
    """The schedule to tune on, in place of the grid's. Required if that reads a log."""
    world: dict[str, Any] = {}
    """Parameters of the world that differ while tuning, such as a file of training data."""
    spaces: Annotated[dict[str, Space], Field(min_length=1)]
    """By the name of a policy or a search, then by parameter: a list of choices, or a range."""


class StudyFile(StrictModel):
    """One question, the grid of cells that answers it, and the gates that decide."""

    format: Literal[1] = 1
    """The version of this file format."""
    question: Annotated[
        Text, BeforeValidator(lambda text: text or "", json_schema_input_type=str | None)
    ] = ""
    world: ItemOrName
    grid: Grid
    alpha: float = Field(0.05, gt=0, lt=0.5)
    """The error rate for the whole family of the study's tests."""
    gates: Annotated[
        dict[str, Gate],
        BeforeValidator(lambda gates: gates or {}, json_schema_input_type=dict[str, Gate] | None),
    ] = {}
    figures: dict[str, Figure | None] | None = None
    """Replaces the world's default figures. A default's name alone keeps that one."""
    tune: Tune | None = None
    tuned: dict[str, TunedOrNot] = {}
    """How each policy was tuned. `overwinter tune` writes it."""

    @model_validator(mode="after")
    def _check_tuned(self) -> Self:
        axes = (v for axis, v in self.grid.parameter_axes.items() if axis.startswith("world."))
        values = chain(self.world.params.values(), *axes)
        typed = (each for each in values if isinstance(each, dict) and "type" in each)
        parts = (validate(Item, each) for each in typed) if self.tuned else ()
        items = [*parts, *self.grid.policy]
        check_records(self.tuned, {policy_name(p.type, p.name): (p.type, p.params) for p in items})
        return self
