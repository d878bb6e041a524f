"""The shortcuts in rendering change nothing that a template gives."""

import pytest
from jinja2 import Environment, pass_context

from newsblaster.site.template_runtime import SiteEnvironment, create_fragment_cache
from newsblaster.site.templating import create_environment, render_template


@pytest.mark.parametrize(
    "source",
    [
        "{% macro m(a, b=2) %}<{{ a }}{{ b }}>{% endmacro %}{% for n in '<&' %}{{ m(n, b=n) }}{% endfor %}",
        "{% macro m() %}{{ caller('<') }}{% endmacro %}{% call(x) m() %}{{ x }}{% endcall %}",
        "{% block b %}{% set n = 1 %}{{ plain(n) }}{{ contextual('n') }}{{ 'a'.upper() }}{% endblock %}",
        "{% for v in ['a', '<', '>', '&', '\"', \"'\", '<b>'|safe, 1, none, ['<']] %}{{ v }}{% endfor %}",
        "{% filter upper %}a{{ plain(1) }}{% endfilter %}{% autoescape 0 %}{{ plain(1) }}{% endautoescape %}",
    ],
)
def test_calls_give_what_jinjas_own_do(source):
    values = {"plain": lambda n: f"<{n}>", "contextual": pass_context(lambda context, name: context[name])}
    ours, jinjas = (kind(autoescape=True).from_string(source) for kind in (SiteEnvironment, Environment))
    assert ours.render(values) == jinjas.render(values)


def test_a_fragment_is_rendered_once_while_it_is_among_the_latest():
    cached, numbers = create_fragment_cache(2), iter("123456")
    assert "".join(cached([key], caller=numbers.__next__) for key in "abacab") == "121314"


def test_a_page_loses_only_the_characters_that_xml_forbids(room):
    templates = create_environment(room.config)
    values = {
        "kind": "",
        "outlets": [],
        "texts": ["a\0\x08\x0b\x0c\x0e\x1f\ud800\udfff\ufffe\uffff\t\r\né😀"],
    }
    assert "<p>a\t\r\né😀</p>" in render_template(templates, "search/entry.html", "", values).decode()
