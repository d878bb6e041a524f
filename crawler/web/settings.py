"""Configures Scrapy to do one thing: download the URL that it is given, safely."""

import re
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from crawler.records import CrawlPolicy


def user_agent(contact: str) -> str:
    # Some firewalls refuse a user agent that has a URL in it.
    address = re.sub(r"^(\w+://|mailto:)", "", contact.strip(), flags=re.IGNORECASE)
    operator = "; +" + quote(address, safe=" :/?=&@+%#~") if address else ""
    return f"Newsblaster/{version('newsblaster')} (self-hosted news aggregator{operator})"


def scrapy_settings(policy: CrawlPolicy) -> dict[str, Any]:
    return {
        "USER_AGENT": user_agent(policy.contact),
        "DOWNLOAD_TIMEOUT": policy.timeout,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_HANDLERS": dict.fromkeys(["data", "file", "ftp", "s3"]),
        # The list is complete, so that no later default slips in. `Fetcher` handles robots.txt, redirects,
        # retries and cookies (for which Scrapy would download a list of domains).
        "DOWNLOADER_MIDDLEWARES_BASE": {
            "scrapy.downloadermiddlewares.uriuserinfo.UriUserInfoMiddleware": 200,
            "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300,
            "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
            "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
            "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
            "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
        },
        # A proxy from the environment would hide from the guard which address is reached.
        "HTTPPROXY_ENABLED": bool(policy.proxy),
        # The default resolver does not support IPv6.
        "TWISTED_DNS_RESOLVER": "scrapy.resolver.CachingHostnameResolver",
        "SPIDER_MIDDLEWARES_BASE": {},
        "EXTENSIONS_BASE": {},  # no telnet console or remote control either
        # Requests must leave Scrapy as they enter it, or a queue there would undo our pacing.
        "CONCURRENT_REQUESTS_PER_DOMAIN": 1000,
        "RESPONSE_MAX_ACTIVE_SIZE": 0,
        "REACTOR_THREADPOOL_MAXSIZE": 32,  # for name lookups, which may hang
        "LOG_ENABLED": False,
        "LOG_VERSIONS": [],
    }
