"""What `read` does: one line out for each line in, even for one that cannot be read."""

import datetime as dt
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from newsjury.errors import UserError, describe
from newsjury.events.decoding import decode_object
from newsjury.events.news import NewsItem
from newsjury.market.snapshots import SnapshotTable, SnapshotView
from newsjury.reading.model import TextModel, load_model
from newsjury.reading.reader import read
from newsjury.runtime.settings import load_settings
from newsjury_cli.console import say, terminal, write_line
from newsjury_cli.inputs.files import Files
from newsjury_cli.inputs.lines import name_of, text_lines
from newsjury_cli.views.text import safe

_UNREAD = {"tickers": (), "tone": None, "tone_label": None, "topic": None, "signal_type": None}
_READ_FIELDS = {"headline", "title", "body", "summary", "description", "tickers", "symbols"}
_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')


def read_lines(file: Path | None, data: Sequence[Path] | None, *, as_table: bool) -> None:
    files, model = Files(), load_model(load_settings().model_path)
    view = SnapshotTable(files.facts(data)).view(dt.datetime.now(dt.UTC))
    usable = 0
    for number, line in enumerate(text_lines(file), 1):
        try:
            answer = _answer(model, view, line)
            usable += 1
        except UserError as error:
            answer = {**_UNREAD, "error": str(error)}
            if line.strip():
                say(f"{name_of(file)}, line {number}: {error}")
        if as_table:
            terminal().print(safe(_row(answer)), overflow="ellipsis", no_wrap=True)
        else:
            write_line(to_json(answer))
    if not usable:
        raise UserError(f"{name_of(file)}: no usable line")
    files.finish()


def _answer(model: TextModel, view: SnapshotView, line: str) -> dict[str, Any]:
    fields = decode_object(line.encode()) if _JSON_OBJECT.match(line) else {"headline": line}
    target = fields.get("target")
    if not isinstance(target, str | None):
        raise UserError("target: must be a company's name, as text")
    try:
        news = NewsItem.model_validate({k: v for k, v in fields.items() if k in _READ_FIELDS})
    except ValidationError as error:
        raise UserError(describe(error)) from None
    reading = read(model, view, news.headline, news.body or "", news.tickers, target)
    return {
        "headline": news.headline,
        "tickers": [
            {"ticker": each.ticker, "relevance": each.relevance, "tone": each.tone}
            for each in reading.mentions
        ],
        **reading.model_dump(
            include={"tone", "tone_label", "confidence", "topic", "signal_type", "impact", "flags"}
        ),
    }


def _row(answer: dict[str, Any]) -> str:
    if "error" in answer:
        return f"({answer['error']})"
    tickers = " ".join(f"{each['ticker']}{each['tone']:+.1f}" for each in answer["tickers"])
    tone = f"{answer['tone_label']:<8} {answer['tone']:+.2f}"
    return f"{tone}  {answer['signal_type']:<14}  {tickers:<18}  {answer['headline']}"
