"""A story's figures in words. Only those are quoted that belong to the event."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from newsjury.events.reading import Figure, Happening, Reading
from newsjury.reading.taxonomy import kind_of
from newsjury_agents.news.replies import Summary
from newsjury_agents.news.summaries import fragments


class Template(NamedTuple):
    figure: str
    kinds: tuple[str, ...]
    """The figure is quoted for the kinds of event whose names begin with one of these."""
    en: str
    zh: str


_RESULTS, _MOVES = ("results",), ("rate_cut", "rate_hike")
MEASURES = (
    Template("revenue", _RESULTS, "revenue of {}", "营收{}"),
    Template("profit", _RESULTS, "a profit of {}", "利润{}"),
    Template("eps", _RESULTS, "earnings of {} a share", "每股收益{}"),
    Template("revenue_change", _RESULTS, "revenue {}", "营收{}"),
    Template("profit_change", _RESULTS, "profit {}", "利润{}"),
    Template("guidance", ("outlook",), "guidance of {}", "指引为{}"),
)
"""Templates for figures that follow the word "with"."""
AMOUNTS = (
    Template("deal_size", ("takeover", "contract"), " in a deal worth {}", "，金额{}"),
    Template("per_share", ("takeover",), " at {} a share", "，每股{}"),
    Template("buyback", ("buyback",), " worth {}", "，规模{}"),
    Template("fine", ("penalty",), " {}", "{}"),
    Template("price_target", ("target",), " to {}", "至{}"),
    Template("jobs", ("layoffs",), " ({} in all)", "{}人"),
    Template("tariff", ("tariffs",), " of {}", "，税率{}"),
    Template("rate_change", _MOVES, " by {}", "{}"),
    Template("rate", _MOVES, " to {}", "，利率调至{}"),
    Template("rate", ("rate_hold",), " at {}", "，利率为{}"),
)
"""Templates for figures that follow the verb, in this order."""
CHANGES = frozenset({"price_move", "profit_change", "revenue_change"})
RANGED = frozenset({"guidance", "rate"})
"""These figures are often one end of a range, which must not pass for the whole."""

_RANGE = re.compile(r"\d ?(?:%|[bm](?:l?n|illion)?)? ?(?:[-–]|to|and) ?[$€£]?\d", re.IGNORECASE)
_SCALES_EN = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"))
_SCALES_ZH = ((1e12, "万亿"), (1e8, "亿"), (1e4, "万"))
# fmt: off
_UNITS_ZH = {
    "USD": "美元", "EUR": "欧元", "GBP": "英镑", "JPY": "日元", "CNY": "元人民币", "HKD": "港元",
    "TWD": "新台币", "KRW": "韩元", "INR": "印度卢比", "IDR": "印尼盾", "CAD": "加元",
    "AUD": "澳元", "CHF": "瑞士法郎", "SGD": "新加坡元", "BRL": "雷亚尔", "bp": "个基点",
    "jobs": "",
}
# fmt: on


def figures_of(headline: str, reading: Reading, event: Happening) -> Summary:
    """What follows the verb: " by 25 basis points to 3.5%", or ", with revenue up 8%"."""
    has_range = _RANGE.search(headline)

    def said(row: Template) -> Summary:
        figure = _only(reading, row.figure) if event.name.startswith(row.kinds) else None
        if not figure or (has_range and row.figure in RANGED):
            return fragments.NOTHING
        return fragments.filled(Summary(row.en, row.zh), _formatted(figure))

    measures = fragments.listed(map(said, MEASURES), "，")
    with_measures = fragments.filled(Summary(", with {}", "，{}"), measures)
    return fragments.joined([*map(said, AMOUNTS), with_measures])


def share_move(reading: Reading) -> Summary:
    """With two companies in a story, it is not known whose shares moved."""
    move = _only(reading, "price_move")
    is_public = any(kind_of(each.name).is_public for each in reading.happenings[:1])
    if not move or is_public or sum(bool(each.impact) for each in reading.mentions) != 1:
        return fragments.NOTHING
    return fragments.filled(Summary("its shares are {}", "股价{}"), _formatted(move))


def _only(reading: Reading, name: str) -> Figure | None:
    """Of two figures with one name, such as an old and a new target, neither is safe to quote."""
    found = [figure for figure in reading.figures if figure.name == name]
    return found[0] if len(found) == 1 else None


def _formatted(figure: Figure) -> Summary:
    value, unit = figure.value, figure.unit
    if figure.name in CHANGES:
        way = Summary("up", "上涨") if value > 0 else Summary("down", "下跌")
        return Summary(f"{way.en} {abs(value):g}%", f"{way.zh}{abs(value):g}%")
    if unit == "%":
        return Summary(f"{value:g}%", f"{value:g}%")
    en, zh = _scaled(value, _SCALES_EN), _scaled(value, _SCALES_ZH) + _UNITS_ZH.get(unit, unit)
    return Summary({"bp": f"{en} basis points", "jobs": en}.get(unit, f"{unit} {en}"), zh)


def _scaled(value: float, scales: Sequence[tuple[float, str]]) -> str:
    size, word = next((row for row in scales if abs(value) >= row[0]), (1, ""))
    if not word and round(value, 2) == value != round(value):
        return f"{value:,.2f}"
    return f"{value / size:,.3f}".rstrip("0").rstrip(".") + word
