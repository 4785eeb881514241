"""What `read` does: one line out for each line in, even for one that cannot be read."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from newsjury.errors import UserError, describe
from newsjury.events.decoding import decode_object
from newsjury.events.news import NewsItem
from newsjury.events.reading import Reading
from newsjury.market.snapshots.table import SnapshotTable, SnapshotView
from newsjury.reading.model.classifier import TextModel, load_model
from newsjury.reading.reader import Text, read_all
from newsjury.runtime.settings import load_settings
from newsjury_cli.console import say, terminal, write_line
from newsjury_cli.inputs.files import Files
from newsjury_cli.inputs.lines import arriving_lines, name_of
from newsjury_cli.views.text import safe

_BATCH = 1024
"""The model runs texts of one length together, so it needs this many lines to fill its batches."""
_UNREAD = {"tickers": (), "tone": None, "tone_label": None, "topic": None, "signal_type": None}
_READ_FIELDS = {"headline", "title", "body", "summary", "description", "tickers", "symbols"}
_SHOWN = ("tone", "tone_label", "confidence", "topic", "signal_type", "impact", "flags")
_JSON_OBJECT = re.compile(r'\s*\{\s*["}]')


def read_lines(file: Path | None, data: Sequence[Path] | None, *, as_table: bool) -> None:
    files, model = Files(), load_model(load_settings().model_path)
    view = SnapshotTable(files.facts(data)).view(dt.datetime.now(dt.UTC))
    number = usable = 0
    for lines in _batches(file):
        answers = _answers(model, view, lines)
        for line, answer in zip(lines, answers, strict=True):
            number += 1
            usable += "error" not in answer
            if "error" in answer and line.strip():
                say(f"{name_of(file)}, line {number}: {answer['error']}")
            if as_table:
                terminal().print(safe(_row(answer)), overflow="ellipsis", no_wrap=True)
        if not as_table:
            write_line(b"\n".join(map(to_json, answers)))
    if not usable:
        raise UserError(f"{name_of(file)}: no usable line")
    files.finish()


def _batches(file: Path | None) -> Iterator[list[str]]:
    for arrived in arriving_lines(file):
        for start in range(0, len(arrived), _BATCH):
            yield arrived[start : start + _BATCH]


def _answers(model: TextModel, view: SnapshotView, lines: list[str]) -> list[dict[str, Any]]:
    texts = [_text_or_error(line) for line in lines]
    readings = iter(read_all(model, view, [each for each in texts if isinstance(each, Text)]))
    return [
        _answer(each, next(readings)) if isinstance(each, Text) else {**_UNREAD, "error": each}
        for each in texts
    ]


def _text_or_error(line: str) -> Text | str:
    try:
        fields = decode_object(line.encode()) if _JSON_OBJECT.match(line) else {"headline": line}
        target = fields.get("target")
        if not isinstance(target, str | None):
            return "target: must be a company's name, as text"
        news = NewsItem.model_validate({k: v for k, v in fields.items() if k in _READ_FIELDS})
    except UserError as error:
        return str(error)
    except ValidationError as error:
        return describe(error)
    return Text(news.headline, news.body or "", news.tickers, target)


def _answer(text: Text, reading: Reading) -> dict[str, Any]:
    return {
        "headline": text.headline,
        "tickers": [
            {"ticker": each.ticker, "relevance": each.relevance, "tone": each.tone}
            for each in reading.mentions
        ],
        **{name: getattr(reading, name) for name in _SHOWN},
    }


def _row(answer: dict[str, Any]) -> str:
    if "error" in answer:
        return f"({answer['error']})"
    tickers = " ".join(f"{each['ticker']}{each['tone']:+.1f}" for each in answer["tickers"])
    tone = f"{answer['tone_label']:<8} {answer['tone']:+.2f}"
    return f"{tone}  {answer['signal_type']:<14}  {tickers:<18}  {answer['headline']}"
