"""The parts of a study file that give a search space, and that record a finished search."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from overwinter.files import canonical, digest
from overwinter.study.document import Misplaced
from overwinter.study.validation import StrictModel, Text, validate

UNTUNED = "untuned"

Direction = Literal["maximize", "minimize"]


class Range(StrictModel):
    """A range with both ends included. A parameter of type `int` gets whole numbers."""

    low: float = Field(alias="from")
    high: float = Field(alias="to")
    log: bool = False
    """Sample evenly on a logarithmic scale."""

    @model_validator(mode="after")
    def _check_ends(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`from` must be below `to`.")
        if self.log and self.low <= 0:
            raise ValueError("with `log`, `from` must be above 0.")
        return self


def _as_values(value: Any) -> list[Any] | Range:
    if isinstance(value, dict):
        return validate(Range, value)
    if not (isinstance(value, list) and value):
        raise ValueError("give a list of choices, or a range such as {from: 1, to: 100}.")
    return value


Values = Annotated[
    list[Any] | Range, PlainValidator(_as_values, json_schema_input_type=list[Any] | Range)
]
Space = Annotated[dict[str, Values], Field(min_length=1)]


class Tuned(StrictModel):
    """How one policy was tuned. `overwinter tune` writes it."""

    space: dict[str, Any]
    metric: Text
    direction: Direction
    trials: int
    """The number of trials that each policy was allowed."""
    tried: int
    """The distinct settings that were tried. It is below `trials` only if the space ran out."""
    failed: int
    seeds: list[int]
    logs: dict[str, Text] = {}
    """The digest of each tuning log."""
    shared_files: list[Text] = []
    """The world's parameters whose files served both the search and the study."""
    over: dict[str, Any] = {}
    """The world and the other axes, over which a score is the mean."""
    sampler: str
    default_score: float | None
    best_score: float
    best: dict[str, Any]
    checksum: Text
    """A digest of this record and the policy's parameters. It does not cover the policy's code."""


TunedOrNot = Annotated[
    Tuned | None,
    BeforeValidator(
        lambda entry: None if entry == UNTUNED else entry,
        json_schema_input_type=Tuned | Literal["untuned"],
    ),
]


def checksum(record: Tuned, reference: str, params: Mapping[str, Any]) -> str:
    """Digest a record and the policy's parameters, but not its file's path, so that it can move."""
    content = record.model_dump(exclude={"checksum"}, exclude_defaults=True)
    return digest(canonical([content, _class_of(reference), params]))[:16]


def policy_name(reference: str, name: str | None) -> str:
    return name or _class_of(reference)


def check_records(
    records: Mapping[str, Tuned | None], policies: Mapping[str, tuple[str, Mapping[str, Any]]]
) -> None:
    """Refuse a record that was edited. `policies` has each one's type and parameters, by name."""
    for name, record in records.items():
        if record is None:
            continue
        if name not in policies:
            problem = f"the grid has no policy '{name}'. Rename this record, or delete it."
            raise Misplaced(problem, "tuned", name)
        if record.checksum != checksum(record, *policies[name]):
            raise Misplaced(
                f"{name} or this record was edited after tuning, so the record is no longer true. "
                "Undo the edit, tune again, or delete the record.",
                "tuned",
                name,
            )


def _class_of(reference: str) -> str:
    return reference.rpartition(":")[2]
