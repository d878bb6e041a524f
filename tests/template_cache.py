"""Compiles each template once for all tests, since compiling takes longer than rendering a small site."""

from jinja2 import FileSystemBytecodeCache

from newsblaster.site import templating

FOLDER_VARIABLE = "NEWSBLASTER_TEST_TEMPLATE_CACHE"  # tells forked commands the folder


def cache_templates_in(folder):
    create = templating._create_environment

    def create_with_cache(config, translator):
        templates = create(config, translator)
        # Jinja applies filters to constants as it compiles, and the filters depend on the language.
        templates.bytecode_cache = FileSystemBytecodeCache(folder, f"{translator.language}-%s")
        return templates

    templating._create_environment = create_with_cache
