"""Any amount of nonsense in the shape of news: stories that several outlets tell, with shared photos."""

import io
import random
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

from newsblaster.demo.content import load_articles

OUTLETS = 6
WORDS = re.findall(r"\b[a-z]+\b", " ".join(article.text for article in load_articles()))
RARE = sorted({word for word in WORDS if len(word) > 4})
MENU = "".join(f'<li><a href="/topics/{n}">Topic {n}</a></li>' for n in range(120))


@dataclass(frozen=True)
class SyntheticArticle:
    path: str
    outlet: int
    story: str
    title: str
    text: str
    published: datetime
    photo: str
    caption: str

    def page(self):
        figure = f'<figure><img src="{self.path}.jpg"><figcaption>{self.caption}</figcaption></figure>'
        body = "".join(f"<p>{line}</p>" for line in self.text.split("\n"))
        content = f"<article><h1>{self.title}</h1>{figure}{body}</article>"
        return f'<html lang="en"><nav><ul>{MENU}</ul></nav>{content}</html>'.encode()

    def jpeg(self):
        make_image(self.photo, 900 + 60 * self.outlet).save(buffer := io.BytesIO(), "JPEG", quality=82)
        return buffer.getvalue()


def make_articles(count, now):
    """Returns one day's articles. Two in three photos are new, and the rest are copies within a story."""
    rng, made = random.Random(now.toordinal()), []
    while len(made) < count:
        story = f"{now:%Y%m%d}-{len(made)}"
        names = [
            "".join(rng.choice("bdklmnprstv") + rng.choice("aeiou") for _ in range(3)).title()
            for _ in range(4)
        ]
        topic = rng.sample(RARE, 25) + names * 3

        def sentence(length, topic=topic):
            words = [rng.choice(topic if rng.random() < 0.4 else WORDS) for _ in range(length)]
            return " ".join([rng.choice(topic[-4:]), *words])

        for turn, outlet in enumerate(rng.sample(range(OUTLETS), rng.choice([1, 1, 2, 3, 3]))):
            text = "\n".join(f"{sentence(18)}. {sentence(14)}." for _ in range(16))
            photo = f"{story}-{turn if rng.random() < 0.4 else 0}"
            published = now - timedelta(hours=rng.uniform(1, 20))
            made.append(
                SyntheticArticle(
                    f"/{outlet}/{story}",
                    outlet,
                    story,
                    sentence(8),
                    text,
                    published,
                    photo,
                    f"{sentence(20)}.",
                )
            )
    return made[:count]


def make_image(name, width):
    """Draws blotches at three scales, which compress about as a photo does."""
    rng, size = random.Random(name), (width, width * 2 // 3)
    coarse, middle, fine = (
        Image.frombytes("RGB", (3 * n, 2 * n), rng.randbytes(18 * n * n)) for n in (2, 12, 70)
    )
    blend = Image.blend(coarse.resize(fine.size), middle.resize(fine.size), 0.35)
    return Image.blend(blend, fine, 0.15).resize(size, Image.Resampling.BILINEAR)


class SyntheticPublishers(ThreadingHTTPServer):
    """Serves news on loopback. Everything is made beforehand, so that serving costs next to nothing."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.base = folder, f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def config(self):
        sources = (
            f'[[sources]]\nname = "Outlet {n}"\nurl = "{self.base}/{n}/feed"\n' for n in range(OUTLETS)
        )
        return "[crawl]\ndelay = 0\nmax_articles_per_source = 100000\n" + "".join(sources)

    def publish(self, news):
        feeds = dict.fromkeys(range(OUTLETS), "")
        for article in news:
            self._put(article.path, article.page())
            self._put(f"{article.path}.jpg", article.jpeg())
            feeds[article.outlet] += (
                f"<item><title>{article.title}</title><link>{self.base}{article.path}</link>"
                f"<pubDate>{format_datetime(article.published)}</pubDate></item>"
            )
        for outlet, items in feeds.items():
            self._put(f"/{outlet}/feed", f'<rss version="2.0"><channel>{items}</channel></rss>'.encode())

    def file(self, path):
        return self.folder / path.replace("/", "_")

    def _put(self, path, content):
        self.file(path).write_bytes(content)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionResetError):  # as when a crawl ends
            super().handle()

    def do_GET(self):
        file = self.server.file(self.path)
        body = file.read_bytes() if file.is_file() else b""
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
