"""Masks API keys in all that the feeds log, store or publish, since providers echo them."""

import re
from urllib.parse import parse_qsl, quote, urlsplit

from pydantic import SecretStr

from newsjury.runtime.settings import Settings
from newsjury.runtime.settings.feeds import FeedSettings

MASK = "REDACTED"
MIN_MASKED_CHARS = 8
"""A shorter key, such as `demo`, is not masked in data, since it also occurs in ordinary words."""

_NAMES_A_SECRET = re.compile(r"key|token|secret|auth|pass|sig", re.IGNORECASE)
_LOOKS_LIKE_A_KEY = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z0-9]{20,}")


class Secrets:
    def __init__(self, settings: Settings) -> None:
        values = [getattr(settings, name) for name in FeedSettings.model_fields]
        found = {value.get_secret_value() for value in values if isinstance(value, SecretStr)}
        for url in settings.rss_urls:
            parts = urlsplit(url.get_secret_value())
            found |= {parts.password or "", *_LOOKS_LIKE_A_KEY.findall(parts.path)}
            found |= {text for name, text in parse_qsl(parts.query) if _NAMES_A_SECRET.search(name)}
        spellings = {form for text in found if text for form in (text, quote(text, safe=""))}
        self._texts = sorted(spellings, key=len, reverse=True)

    def mask_message(self, message: str) -> str:
        for text in self._texts:
            message = message.replace(text, MASK)
        return message

    def mask_data(self, data: bytes) -> bytes:
        for text in self._texts:
            if len(text) >= MIN_MASKED_CHARS:
                data = data.replace(text.encode(), MASK.encode())
        return data
