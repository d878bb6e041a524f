# docs/guide/home-server.md explains how to run this image.
FROM python:3.11-slim AS build
COPY . /source
WORKDIR /source
# The image gets the versions in uv.lock, which are those that were tested.
RUN pip install --no-cache-dir uv \
    && uv export --quiet --frozen --no-dev --no-emit-project --no-hashes --output-file /constraints.txt
RUN python -m venv /opt/newsblaster && /opt/newsblaster/bin/pip install --no-cache-dir --constraint /constraints.txt .

FROM python:3.11-slim
# nano edits the config inside the volume.
RUN apt-get update && apt-get install --yes --no-install-recommends nano tzdata && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 1000 --home-dir /site --no-create-home news-site && install --directory --owner news-site /site
COPY --from=build /opt/newsblaster /opt/newsblaster

# The one volume holds config.toml, data/, output/, and the models in cache/.
ENV PATH=/opt/newsblaster/bin:$PATH XDG_CACHE_HOME=/site/cache
USER 1000
WORKDIR /site
VOLUME /site
EXPOSE 8000

# /health fails until the first edition, which has to download the models. Until then the container is "starting".
HEALTHCHECK --interval=1m --timeout=20s --start-period=3h \
    CMD ["python", "-I", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); r = c.getresponse(); print(r.read().decode()); raise SystemExit(r.status != 200)"]
CMD ["sh", "-c", "[ -e config.toml ] || newsblaster init && exec newsblaster serve --host 0.0.0.0"]
