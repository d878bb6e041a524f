"""The Content-Security-Policy of the pages, wherever they are hosted."""

from collections.abc import Iterable


def content_security_policy(origins: Iterable[str]) -> str:
    """Returns a policy that lets forms and scripts reach only the page's origin and `origins`."""
    targets = " ".join(["'self'", *sorted(origins)])
    return (
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; "
        f"connect-src {targets}; form-action {targets}"
    )
