"""A small publisher on loopback."""

import io

from PIL import Image

from tests.loopback import Reply, Site

REPORTS = {
    "ferry": (
        "Ferry runs aground off Port Maren",
        "A passenger ferry ran aground off Port Maren in thick fog",
    ),
    "cup": ("Rovers win the cup on penalties", "Dunmore Rovers won the national football cup on penalties"),
    "rates": (
        "Central bank raises interest rates",
        "The central bank raised interest rates to curb inflation",
    ),
    "comet": ("Astronomers spot a green comet", "Astronomers have photographed a green comet near Jupiter"),
}


def jpeg(pixels, box=None, width=600):
    picture = Image.fromarray(pixels).crop(box)
    buffer = io.BytesIO()
    picture.resize((width, width * picture.height // picture.width)).save(buffer, "JPEG")
    return Reply(buffer.getvalue(), "image/jpeg")


class Publisher(Site):
    def report(self, slug, photo="", caption=""):
        title, lead = REPORTS[slug]
        figure = f'<figure><img src="{photo}"><figcaption>{caption}</figcaption></figure>' if photo else ""
        body = "".join(
            f"<p>{lead} on {day}, according to people who were there.</p>"
            for day in ("Monday", "Friday", "Sunday")
        )
        self.routes[f"/{slug}"] = Reply(
            f'<html lang="en"><article><h1>{title}</h1>{figure}{body}</article></html>'
        )
        items = "".join(
            f"<item><title>{REPORTS[listed][0]}</title><link>{self.base}/{listed}?utm_source=a</link></item>"
            for listed in REPORTS
            if f"/{listed}" in self.routes
        )
        self.routes["/feed"] = Reply(
            f'<rss version="2.0"><channel>{items}</channel></rss>', "application/xml"
        )


def configure(installation, site, models='image = "none"', feeds=("/feed",)):
    sources = "".join(f'[[sources]]\nname = "Gazette"\nurl = "{site.url(feed)}"\n' for feed in feeds)
    (installation.folder / "config.toml").write_text(f"[crawl]\ndelay = 0\n[models]\n{models}\n{sources}")
