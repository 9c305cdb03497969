"""The base of the models that check a user's file, and its messages."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from overwinter.errors import unknown
from overwinter.study.document import Misplaced

Scalar = str | bool | int | float


def _as_text(value: Any) -> Any:
    """Accept a number as text, since a name or a note may look like one."""
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(as_list, json_schema_input_type=str | list[str])]
# Values of grid axes, by axis. They are checked against the grid.
Where = dict[str, Annotated[list[Any], BeforeValidator(as_list, json_schema_input_type=Any)]]


class StrictModel(BaseModel):
    """Strict about types, and names the nearest key when it meets an unknown one."""

    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True
    )

    @classmethod
    def allows(cls, key: str) -> bool:
        """Whether `key` is fine although it is not a field."""
        return False

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in keys and not cls.allows(key):
                raise Misplaced(unknown("key", key, keys), key)
        return data


M = TypeVar("M", bound=StrictModel)


def validate(model: type[M], data: Any) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise first_fault(error) from None


def first_fault(error: ValidationError, *place: str | int) -> Misplaced:
    fault = error.errors()[0]
    place = (*place, *fault["loc"])
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, Misplaced):
        return Misplaced(str(cause), *place, *cause.place)
    if cause is not None:
        return Misplaced(str(cause), *place)
    if fault["type"] == "missing":
        return Misplaced("this key is required.", *place)
    if fault["type"] == "literal_error":
        choices = fault["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return Misplaced(unknown("value", fault["input"], choices), *place)
    expected = fault["msg"].removeprefix("Input ")
    if fault["type"] in ("model_type", "dict_type"):
        expected = "should be a mapping of keys to values"
    found = "nothing" if fault["input"] is None else f"{fault['input']!r:.60}"
    return Misplaced(f"{expected}, but found {found}.", *place)
