from dataclasses import replace

import pytest

from crawler.permissions import Permissions, read_permissions

NOTHING = Permissions(index=False, images=False)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["index, follow, max-snippet:-1, max-image-preview:large"], Permissions()),
        (["NOINDEX,nofollow"], NOTHING),
        (["none"], NOTHING),
        (["index", "noindex nofollow"], NOTHING),
        (["otherbot: noindex, nosnippet"], Permissions()),
        (["otherbot: nofollow, Newsblaster: noindex"], NOTHING),
        (["otherbot: nofollow", "noindex"], NOTHING),
        (["unavailable_after: 2099-06-25T15:00:00+01:00, noindex"], NOTHING),
        (["unavailable_after: Friday, 25 Jun 2099 15:00:00 GMT, noindex"], NOTHING),
        (["noimageindex"], Permissions(images=False)),
        (["max-image-preview: none"], Permissions(images=False)),
        (["max-video-preview:none"], Permissions()),
        (["max-image-preview:standard", "max-image-preview:large"], Permissions(large_preview=False)),
        (["max-snippet: 160", "max-snippet:20", "max-snippet:-1"], Permissions(max_snippet=20)),
        (["max-snippet:160, nosnippet"], Permissions(max_snippet=0)),
        (["max-snippet:lots"], Permissions()),
    ],
)
def test_the_strictest_word_meant_for_us_holds(lines, expected):
    assert replace(read_permissions(lines), unavailable_after=None) == expected
