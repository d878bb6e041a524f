"""Loads templates, such that a user's copy of a file of macros goes on working as the built-in one grows."""

from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, Template
from jinja2.environment import TemplateModule
from jinja2.runtime import Macro

from newsblaster.site.template_folders import BUILT_IN_TEMPLATES


class TemplateLoader(FileSystemLoader):
    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        template, built_in = super().load(environment, name, globals), BUILT_IN_TEMPLATES / name
        if built_in.is_file() and Path(template.filename or "") != built_in:
            make_own = template.make_module

            def make_module(*arguments: Any, **options: Any) -> TemplateModule:
                original = FileSystemLoader(BUILT_IN_TEMPLATES).load(environment, name, globals)
                return _complete(make_own(*arguments, **options), original.make_module(*arguments, **options))

            template.make_module = make_module  # type: ignore[method-assign]
        return template


def _complete(own: TemplateModule, built_in: TemplateModule) -> TemplateModule:
    """Adds the macros that a user's file lacks, and lets its others ignore the parameters that they lack."""
    for name, original in vars(built_in).items():
        macro = vars(own).setdefault(name, original)
        if isinstance(macro, Macro) and isinstance(original, Macro):
            known, added = macro.arguments, original.arguments[len(macro.arguments) :]
            if added and not (macro.catch_varargs or macro.catch_kwargs):
                setattr(own, name, _ignoring(macro, len(known), set(added) - set(known)))
    return own


def _ignoring(macro: Macro, count: int, ignored: set[str]) -> Callable[..., str]:
    def call(*arguments: Any, **options: Any) -> str:
        return macro(*arguments[:count], **{key: options[key] for key in options.keys() - ignored})

    return call
