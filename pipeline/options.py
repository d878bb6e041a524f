"""Estimators whose options are validated against their type annotations."""

from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from pydantic import ConfigDict, TypeAdapter, ValidationError
from sklearn.base import BaseEstimator

from pipeline.errors import UnusableInputError


@dataclass(eq=False, repr=False)
class Configurable(BaseEstimator):  # type: ignore[misc]
    """A subclass's fields are options that users can set, except for those named in `injected`."""

    injected: ClassVar[tuple[str, ...]] = ()  # the fields that the program supplies, such as the encoders

    def set_params(self, **options: Any) -> Self:
        for name, value in options.items():
            unchanged = name in self.injected and value is getattr(self, name)
            setattr(self, name, value if unchanged else self._validate_option(name, value))
        return self

    def __sklearn_clone__(self) -> Self:
        return replace(self)  # scikit-learn's own clone would copy the injected objects too

    def _option_types(self) -> dict[str, Any]:
        return {field.name: field.type for field in fields(self) if field.name not in self.injected}

    def _validate_option(self, name: str, value: object) -> object:
        types = self._option_types()
        if name not in types:
            allowed = f"Choose from: {', '.join(types)}." if types else "It has none."
            raise UnusableInputError(f"This method has no option {name!r}. {allowed}")
        try:
            return TypeAdapter(types[name], config=ConfigDict(allow_inf_nan=False)).validate_python(value)
        except ValidationError as error:
            expected = ", or ".join(dict.fromkeys(e["msg"].removeprefix("Input ") for e in error.errors()))
            raise UnusableInputError(f"The option {name} cannot be {value!r}: it {expected}.") from error
