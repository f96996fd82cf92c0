"""What every part of a scenario shares: no unknown keys, numbers that make sense, and names that stay text."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from edgesim.errors import InputError
from edgesim.scenario import limits
from edgesim.scenario.names import name_problem, shown, text_problem


def _no_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"found {shown(value)}, expected a number.")
    return value


def _not_tiny(value: float) -> float:
    if value < limits.SMALLEST_POSITIVE:
        raise ValueError(f"found {value}, expected {limits.SMALLEST_POSITIVE} or more.")
    return value


def _refusing(problem_with: Callable[[str], str | None]) -> AfterValidator:
    def check(text: str) -> str:
        if problem := problem_with(text):
            raise ValueError(problem)
        return text

    return AfterValidator(check)


A_NUMBER = BeforeValidator(_no_truth_value)
ANY_CASE = BeforeValidator(lambda word: word.strip().lower().replace("_", "-") if isinstance(word, str) else word)

Positive = Annotated[float, Field(gt=0, le=limits.LARGEST_NUMBER), A_NUMBER, AfterValidator(_not_tiny)]
NonNegative = Annotated[float, Field(ge=0, le=limits.LARGEST_NUMBER), A_NUMBER]
Count = Annotated[int, Field(ge=1, le=int(limits.LARGEST_NUMBER)), A_NUMBER]
Whole = Annotated[int, Field(ge=0, le=int(limits.LARGEST_NUMBER)), A_NUMBER]
Text = Annotated[str, _refusing(text_problem)]
Name = Annotated[str, _refusing(name_problem)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        serialize_by_alias=True,
        validate_default=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _heading_alone_is_no_setting(cls, given: Any) -> Any:
        """`network:` with its lines commented out is null in YAML, and means the defaults."""
        if not isinstance(given, dict) or not any(value is None for value in given.values()):
            return given
        headings = {key for key, field in cls.model_fields.items() if isinstance(field.default, Section | dict | list)}
        return {key: value for key, value in given.items() if value is not None or key not in headings}

    def settings(self, defaults: bool) -> dict[str, Any]:
        """The values by their keys in a file: those that were given or changed, and perhaps the defaults."""
        return {
            field.alias or key: getattr(self, key)
            for key, field in type(self).model_fields.items()
            if (key in self.model_fields_set or defaults or getattr(self, key) != field.default)
            and not (getattr(self, key) is None and field.default is None)
        }


def plain(value: Any, defaults: bool = False, depth: int = 0) -> Any:
    """A copy that is made of dicts, lists and scalars, as if it were read from a file."""
    if value is None or type(value) in (int, float, str, bool):
        return value
    if depth > limits.NESTING:
        raise InputError(f"the scenario is nested over {limits.NESTING} levels deep. Does it contain itself?")
    if isinstance(value, range) and len(value) > limits.VALUES:
        raise InputError(f"a list of {len(value):,} is over the limit of {limits.VALUES:,} values. Shorten it.")
    if isinstance(value, Section):
        value = value.settings(defaults)
    if isinstance(value, Mapping):
        return {key: plain(item, defaults, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item, defaults, depth + 1) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return str(value) if isinstance(value, PurePath) else value
