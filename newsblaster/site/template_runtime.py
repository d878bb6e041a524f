"""Spares Jinja the work that it would repeat on each of a site's thousands of pages."""

import re
from collections.abc import Callable, MutableMapping
from functools import cache
from types import FunctionType, MethodType
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, Macro
from markupsafe import Markup, escape

from newsblaster.site.lru import LruCache
from newsblaster.site.translations import Translator

find_special_character = re.compile("[&<>'\"]").search


def escape_output(value: object) -> str:
    """Escapes what a template prints. That is only joined to other text, so it need not become `Markup`."""
    if type(value) is Markup or (type(value) is str and not find_special_character(value)):
        return value
    return escape(value)


class SiteCodeGenerator(CodeGenerator):
    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if frame.eval_ctx.autoescape and not frame.eval_ctx.volatile and finalize.src is None:
            self.write("environment.escape_output(")
        else:
            super()._output_child_pre(node, frame, finalize)


class DirectContext(Context):
    def call(self, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Calls macros and plain functions at once. Jinja would inspect them anew on every call."""
        if type(callee) is Macro:
            args = (self.eval_ctx, *args)
        elif type(callee) not in (FunctionType, MethodType) or callee.__dict__:  # as `pass_context` sets
            return super().call(callee, *args, **kwargs)
        kwargs.pop("_block_vars", None)
        kwargs.pop("_loop_vars", None)
        return callee(*args, **kwargs)


class SiteEnvironment(Environment):
    code_generator_class = SiteCodeGenerator
    context_class = DirectContext
    escape_output = staticmethod(escape_output)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Returns a dict, which each render copies many times faster than Jinja's ChainMap."""
        return {**self.globals, **(d or {})}


def create_fragment_cache(size: int) -> Callable[..., str]:
    """Returns the templates' `cached`, which renders the body of `{% call cached(name, *inputs) %}` once."""
    fragments = LruCache[str](size)

    def cached(*inputs: object, caller: Callable[[], str]) -> str:
        return fragments.get(repr(inputs), caller)

    return cached


def create_gettext(translator: Translator) -> Callable[..., Markup]:
    """Returns the templates' `_`. Jinja's own copies the template's variables for each message."""

    @cache
    def translate_plain(message: str) -> Markup:
        return Markup(translator.catalog.find(message)) % {}

    def gettext(message: str, /, **values: object) -> Markup:
        return Markup(translator.catalog.find(message)) % values if values else translate_plain(message)

    return gettext
