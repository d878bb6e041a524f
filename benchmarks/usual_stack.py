# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "feedparser", "jinja2", "nncf", "onnx", "onnxruntime", "openvino", "pillow", "protobuf", "scikit-learn",
#     "scrapy", "sentence-transformers", "sentencepiece", "torch==2.13.0", "trafilatura", "transformers",
# ]
# ///
"""A whole run, built on the libraries that one would reach for first. `full_run.py` runs it; see there.

    usual_stack.py prepare MODELS PHOTO_FOLDER
    usual_stack.py photos MODELS BACKEND PHOTO_FOLDER VECTORS.npy
    usual_stack.py run MODELS BACKEND CONFIG FOLDER MAX_PHOTOS

BACKEND is torch, onnxruntime or openvino. `prepare` puts the last two's int8 graphs in the folder MODELS.

It is meant to be fair: its models are batched and on all cores, its thumbnails have the same settings, and
it encodes only MAX_PHOTOS photos, as if its simple hash had recognized every duplicate. Its crawl has one
thread, as is Scrapy's way. It keeps no archive, builds no search index and finds no keywords or names.
"""

import hashlib
import io
import json
import re
import sys
import time
import tomllib
from collections import defaultdict
from pathlib import Path

import feedparser
import numpy as np
import scrapy
import trafilatura
from PIL import Image, ImageOps
from scrapy.crawler import CrawlerProcess
from usual_models import encode_prompts, photo_encoder, quantize_models, text_encoder

SECTIONS = ["U.S. news", "world news", "finance", "entertainment", "science and technology", "sports"]
SCENES = ["indoors", "outdoors", "politics", "war or protest", "a disaster", "a crime", "daily life"]
PAGE = """<!doctype html><title>{{ title }}</title><h1>{{ title }}</h1><p>{{ label }}<p>{{ text }}
{% for photo in photos %}<img src="{{ photo }}-400.webp">{% endfor %}
{% for url, name in links %}<p><a href="{{ url }}">{{ name }}</a>{% endfor %}"""


class News(scrapy.Spider):
    name = "news"

    def parse(self, response):
        links = [
            entry.link for entry in feedparser.parse(io.BytesIO(response.body)).entries if "link" in entry
        ]
        if response.body.startswith(b"{"):
            links = [item["url"] for item in json.loads(response.body)["items"]]
        links = (
            links
            or re.findall(r"<loc>(.*?)</loc>", response.text)
            or response.css("h2 a::attr(href)").getall()
        )
        yield from response.follow_all(links, self.article)

    def article(self, response):
        found = trafilatura.bare_extraction(
            response.body, url=response.url, with_metadata=True, include_images=True
        )
        if found:
            article = {"url": response.url, "title": found.title or "", "text": found.text, "photos": []}
            self.articles.append(article)
            shown = [graphic.get("src") for graphic in found.body.iter("graphic") if graphic.get("src")]
            for url in [url for url in shown if not url.endswith(".gif")] or filter(None, [found.image]):
                caption = " ".join(response.css("figcaption ::text, [class*=caption] ::text").getall())
                yield response.follow(url, self.photo, cb_kwargs={"article": article, "caption": caption})

    def photo(self, response, article, caption):
        image = ImageOps.exif_transpose(Image.open(io.BytesIO(response.body))).convert("RGB")
        gray = np.asarray(image.convert("L").resize((9, 8)), int)
        name = hashlib.sha256((gray[:, 1:] > gray[:, :-1]).tobytes()).hexdigest()[:16]
        article["photos"].append(name)
        if name not in self.captions:
            self.captions[name] = caption
            for side in 800, 400:
                image.thumbnail((side, side))
                image.save(self.folder / f"{name}-{side}.webp", quality=75, method=0)


def crawl(config, folder):
    articles, captions = [], {}
    process = CrawlerProcess(
        {
            "LOG_ENABLED": False,
            "ROBOTSTXT_OBEY": True,
            "COOKIES_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
            "REMOTE_CONTROL_ENABLED": False,
            "DOWNLOAD_DELAY": config.get("crawl", {}).get("delay", 1),
        }
    )
    urls = [source["url"] for source in config["sources"]]
    process.crawl(News, start_urls=urls, articles=articles, captions=captions, folder=folder)
    process.start()
    return articles, captions


def summary(articles):
    from sklearn.feature_extraction.text import TfidfVectorizer

    sentences = [part for article in articles for part in re.split(r"(?<=[.!?])\s+", article["text"])[:20]]
    weights = TfidfVectorizer().fit_transform(sentences)
    centrality = weights @ np.asarray(weights.mean(axis=0)).ravel()
    return " ".join(sentences[n] for n in sorted(np.argsort(-centrality)[:3]))


def run(models, backend, config_path, folder, max_photos):
    folder, moments = Path(folder), {"start": time.monotonic()}
    articles, captions = crawl(tomllib.loads(Path(config_path).read_text()), folder)
    captions = dict(list(captions.items())[: int(max_photos)])
    moments["crawl"] = time.monotonic()

    from jinja2 import Template
    from sklearn.cluster import AgglomerativeClustering

    encode = text_encoder(backend, models)
    texts = encode([f"{article['title']} {article['text'][:800]}" for article in articles])
    clusters = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=0.45)
    stories = defaultdict(list)
    for number, story in enumerate(clusters.fit_predict(texts)):
        stories[story].append(number)
    by_section = texts @ encode(SECTIONS).T
    by_caption = encode(list(captions.values())) @ encode(SCENES).T
    moments["text"] = time.monotonic()

    photos = photo_encoder(backend, models)([folder / f"{name}-400.webp" for name in captions])
    by_scene = by_caption + photos @ encode_prompts(SCENES).T
    moments["photos"] = time.monotonic()

    page = Template(PAGE, autoescape=True)
    for story, numbers in stories.items():
        members = [articles[number] for number in numbers]
        html = page.render(
            title=members[0]["title"],
            label=SECTIONS[by_section[numbers].mean(axis=0).argmax()],
            text=summary(members),
            photos={photo for article in members for photo in article["photos"]},
            links=[(article["url"], article["title"]) for article in members],
        )
        (folder / f"{story}.html").write_text(html)
    for (name, caption), scores in zip(captions.items(), by_scene, strict=True):
        (folder / f"{name}.html").write_text(
            page.render(title=caption, label=SCENES[scores.argmax()], photos=[name])
        )
    moments["site"] = time.monotonic()
    seconds = dict(zip(list(moments)[1:], np.diff(list(moments.values())).round(1).tolist(), strict=True))
    counts = {"articles": len(articles), "photos": len(captions), "pages": len(list(folder.iterdir()))}
    print(json.dumps(counts | {"seconds": seconds}))


def prepare(models, folder):
    text_encoder("torch", models)  # so that the run does not have to download it
    quantize_models(models, sorted(Path(folder).iterdir()))


def photos(models, backend, folder, vectors):
    encode, paths = photo_encoder(backend, models), sorted(Path(folder).iterdir())
    encode(paths[:2])
    start = time.monotonic()
    np.save(vectors, encode(paths))
    print(json.dumps({"seconds": time.monotonic() - start}))


if __name__ == "__main__":
    {"prepare": prepare, "photos": photos, "run": run}[sys.argv[1]](*sys.argv[2:])
