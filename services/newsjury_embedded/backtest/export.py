"""The calls as CSV."""

import csv
from typing import TextIO

from newsjury.trading.returns import is_hit
from newsjury_embedded.backtest.results import Results
from newsjury_embedded.backtest.scores import HORIZONS

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
COLUMNS = (
    "as_of",
    "session",
    "ticker",
    "caller",
    "score",
    *(f"{name}_{horizon}" for horizon in HORIZONS for name in ("excess_return", "hit")),
    "investment",
    "momentum",
    "action",
    "conviction",
    "size_pct",
    "signal_id",
    "headline",
    "url",
)


def write_calls(results: Results, file: TextIO) -> None:
    """A row for each call in the ledger. A horizon past the last bar has empty cells."""
    # All text is quoted, so that a spreadsheet that splits on semicolons starts no new cell in it.
    writer = csv.DictWriter(file, COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    for group, caller, score, card in results.journal.opinions:
        if group != "agent":
            continue
        row = card._asdict() | {"caller": caller, "score": score}
        row["as_of"] = card.as_of.isoformat().replace("+00:00", "Z")
        for horizon in HORIZONS:
            if found := results.outcomes.get((card.ticker, card.session, horizon)):
                row[f"excess_return_{horizon}"] = found.excess
                row[f"hit_{horizon}"] = int(is_hit(score, found.excess))
        writer.writerow({name: _formula_safe(cell) for name, cell in row.items()})


def _formula_safe(cell: object) -> object:
    """Text on one line, behind an apostrophe if a spreadsheet would run it as a formula."""
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
