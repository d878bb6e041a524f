"""Estimators whose options are checked by their types."""

from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from pydantic import ConfigDict, TypeAdapter, ValidationError
from sklearn.base import BaseEstimator

from pipeline.errors import UnusableInputError


@dataclass(eq=False, repr=False)
class Configurable(BaseEstimator):  # type: ignore[misc]
    """A subclass's fields are the options that a user sets, but for those that the program gives it."""

    given: ClassVar[tuple[str, ...]] = ()

    def set_params(self, **options: Any) -> Self:
        for name, value in options.items():
            unchanged = name in self.given and value is getattr(self, name)
            setattr(self, name, value if unchanged else self._checked(name, value))
        return self

    def __sklearn_clone__(self) -> Self:
        return replace(self)  # scikit-learn's own would copy all that is given

    def _option_types(self) -> dict[str, Any]:
        return {field.name: field.type for field in fields(self) if field.name not in self.given}

    def _checked(self, name: str, value: object) -> object:
        types = self._option_types()
        if name not in types:
            allowed = f"Choose from: {', '.join(types)}." if types else "It has none."
            raise UnusableInputError(f"This method has no option {name!r}. {allowed}")
        try:
            return TypeAdapter(types[name], config=ConfigDict(allow_inf_nan=False)).validate_python(value)
        except ValidationError as error:
            wanted = ", or ".join(dict.fromkeys(e["msg"].removeprefix("Input ") for e in error.errors()))
            raise UnusableInputError(f"The option {name} cannot be {value!r}: it {wanted}.") from error
