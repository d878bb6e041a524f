"""What is the same whatever the news."""

from newsblaster.site.assets import build_assets
from newsblaster.site.context import RenderContext, RenderedFiles


def render_static_assets(context: RenderContext, _: str) -> RenderedFiles:
    return RenderedFiles({**build_assets(context.config)})
