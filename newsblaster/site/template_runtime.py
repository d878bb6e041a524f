"""Spares Jinja the work that it would repeat on each of a site's thousands of pages."""

from collections.abc import Callable, MutableMapping
from functools import cache
from types import FunctionType, MethodType
from typing import Any

from jinja2 import Environment
from jinja2.runtime import Context, Macro
from markupsafe import Markup

from newsblaster.site.lru import LruCache
from newsblaster.site.translations import Translator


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
    context_class = DirectContext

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
