"""Alpaca's news: REST pages and stream frames."""

from newsjury.formats.news.fields import Fields
from newsjury.formats.news.stories import provider
from newsjury.formats.tables.table import Row


def _amend(row: Row, fields: Fields) -> Fields | None:
    is_control_frame = row.text("T") in ("success", "subscription")
    return None if is_control_frame else {}


FORMAT = provider("Alpaca news", ("headline", "created_at", "updated_at", "symbols"), _amend)
