"""What all tables of the config have in common."""

from types import UnionType
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator, model_validator

from newsblaster.errors import list_allowed
from newsblaster.identifiers import to_id


def keys_as_ids(table: dict[str, Any]) -> dict[str, str]:
    """Maps each key's id to the key as it was typed."""
    typed: dict[str, str] = {}
    for key in table:
        if not to_id(key):
            raise ValueError(f'"{key}" needs a letter or a digit.')
        if (earlier := typed.setdefault(to_id(key), key)) != key:
            raise ValueError(f'"{earlier}" and "{key}" are the same key. Keep one.')
    return typed


class Table(BaseModel):
    model_config = ConfigDict(
        frozen=True, str_strip_whitespace=True, allow_inf_nan=False, hide_input_in_errors=True
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, table: object, info: ValidationInfo) -> object:
        if not isinstance(table, dict):
            return table
        allowed = [field.alias or name for name, field in cls.model_fields.items()]
        typed = keys_as_ids(table)
        for key, as_typed in typed.items():
            if key not in allowed:
                home = (info.context or {}).get("tables_by_key", {}).get(key)
                elsewhere = f", but under [{home}]" if home else ""
                raise ValueError(f'"{as_typed}" is not a key here{elsewhere}. {list_allowed(key, allowed)}')
        return {key: table[as_typed] for key, as_typed in typed.items()}

    @field_validator("*", mode="before")
    @classmethod
    def _check_number(cls, value: object, info: ValidationInfo) -> object:
        """Pydantic would read both `true` and 1.000 as 1, and `keep_days` would then keep a single day."""
        kind = cls.model_fields[info.field_name or ""].annotation
        kinds = get_args(kind) if isinstance(kind, UnionType) else (kind,)
        if value is True and (int in kinds or float in kinds):
            raise ValueError("this takes a number, not true.")
        if int in kinds and "." in str(value):
            raise ValueError("this takes a whole number, without a point.")
        return value
