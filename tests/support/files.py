"""Reads content as if a user had saved it to a file."""

import io

from openpyxl import Workbook

from newsjury.formats.files.report import Report
from newsjury.formats.loading import read_facts, read_news
from newsjury.formats.values.options import ReadOptions


def loaded_facts(*paths, report=None, **options):
    return list(read_facts(paths, ReadOptions(**options), report or Report()))


def facts_at(*paths, **options):
    report = Report()
    return loaded_facts(*paths, report=report, **options), report


def news_at(*paths, **options):
    report = Report()
    return list(read_news(paths, ReadOptions(**options), report)), report


def facts_in(folder, name, content, **options):
    return facts_at(saved(folder, name, content), **options)


def news_in(folder, name, content, **options):
    return news_at(saved(folder, name, content), **options)


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def workbook(**sheets):
    """An xlsx file. A sheet is a list of rows, each a list or a dict by column letter."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
