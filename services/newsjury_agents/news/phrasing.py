"""Puts the reader's facts into English and Chinese. The Chinese is composed, not translated."""

from collections.abc import Iterable, Mapping, Sequence

from newsjury.events.item import Item
from newsjury.events.reading import Figure, Happening, Reading, Stage
from newsjury.events.result import LinkedTicker
from newsjury.reading.catalogue import authorities, kind_of
from newsjury.reading.headline import bare, shortened
from newsjury.reading.stance import CLEAR_STANCE
from newsjury_agents.news.replies import Summary

QUOTED_CHARS = 200
CLEAR_DIRECTION = 0.15
MOST_NAMED, MOST_SECTORS = 4, 3

STAGES: dict[Stage, Summary] = {
    "done": Summary("{}", "{}"),
    "proposed": Summary("{}, proposed or reported", "{}（拟议或传闻）"),
    "lifted": Summary("{}, eased or ended", "{}（放宽或解除）"),
    "denied": Summary("{}, denied or averted", "{}（被否认或未发生）"),
    "background": Summary("{}, as background", "{}（背景）"),
}
FIGURES = {
    "amount": Summary("sum", "金额"),
    "buyback": Summary("buyback", "回购规模"),
    "deal_size": Summary("deal size", "交易规模"),
    "dividend": Summary("dividend", "股息"),
    "eps": Summary("EPS", "每股收益"),
    "estimate": Summary("estimate", "市场预期"),
    "fine": Summary("fine", "罚款"),
    "guidance": Summary("guidance", "业绩指引"),
    "jobs": Summary("jobs", "就业岗位"),
    "market_value": Summary("market value", "市值"),
    "per_share": Summary("per share", "每股"),
    "price_move": Summary("shares", "股价"),
    "price_target": Summary("price target", "目标价"),
    "profit": Summary("profit", "利润"),
    "profit_change": Summary("profit", "利润"),
    "rate": Summary("rate", "利率"),
    "rate_change": Summary("rate move", "幅度"),
    "revenue": Summary("revenue", "营收"),
    "revenue_change": Summary("revenue", "营收"),
    "statistic": Summary("reading", "读数"),
    "surprise": Summary("gap to estimates", "与预期相差"),
    "tariff": Summary("tariff", "税率"),
}
"""A figure that has no row here is kept among the values, but says too little for a summary."""
CHANGES = frozenset({"price_move", "profit_change", "revenue_change"})
_SCALES_EN = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"))
_SCALES_ZH = ((1e12, "万亿"), (1e8, "亿"), (1e4, "万"))
# fmt: off
_UNITS_ZH = {
    "USD": "美元", "EUR": "欧元", "GBP": "英镑", "JPY": "日元", "CNY": "元人民币", "HKD": "港元",
    "TWD": "新台币", "KRW": "韩元", "INR": "印度卢比", "IDR": "印尼盾", "CAD": "加元",
    "AUD": "澳元", "CHF": "瑞士法郎", "SGD": "新加坡元", "BRL": "雷亚尔", "bp": "个基点",
    "jobs": "个",
}
_SECTORS_ZH = {
    "Communication Services": "通信服务", "Consumer Discretionary": "可选消费",
    "Consumer Staples": "必需消费", "Energy": "能源", "Financials": "金融",
    "Health Care": "医疗保健", "Industrials": "工业", "Information Technology": "信息技术",
    "Materials": "原材料", "Real Estate": "房地产", "Utilities": "公用事业",
}
# fmt: on


def headline_of(item: Item) -> str:
    return shortened(bare(item.headline, item.source), QUOTED_CHARS)


def summarised(item: Item, *parts: Summary | None) -> Summary:
    """The English keeps the source's own words first, since they say more than any label."""
    facts = joined(parts)
    return Summary(f"{headline_of(item)} ({facts.en})", f"{facts.zh}。")


def sentence(*parts: Summary | None) -> str:
    text = joined(parts).en
    return f"{text[:1].upper()}{text[1:]}."


def joined(parts: Iterable[Summary | None], en: str = "; ", zh: str = "；") -> Summary:
    said = [part for part in parts if part and part.en]
    return Summary(en.join(part.en for part in said), zh.join(part.zh for part in said))


def labelled(label: Summary, what: Summary) -> Summary:
    return Summary(f"{label.en}: {what.en}", f"{label.zh}：{what.zh}") if label.en else what


def happened(happening: Happening) -> Summary:
    kind, stage = kind_of(happening.name), STAGES[happening.stage]
    return Summary(stage.en.format(kind.en), stage.zh.format(kind.zh))


def events(reading: Reading, happenings: Sequence[Happening]) -> Summary:
    """Each party once, with all that befell it: "ACME: job cuts and a weaker outlook"."""
    by_party: dict[Summary, list[Summary]] = {}
    for each in happenings:
        by_party.setdefault(_party(reading, each), []).append(happened(each))
    return joined(labelled(who, joined(what, " and ", "，")) for who, what in by_party.items())


def figures(reading: Reading) -> Summary:
    return joined((_figure(each) for each in reading.figures if each.name in FIGURES), ", ", "，")


def winners_and_losers(links: Sequence[LinkedTicker]) -> Summary:
    good = tickers([each.ticker for each in links if each.direction >= CLEAR_DIRECTION])
    bad = tickers([each.ticker for each in links if each.direction <= -CLEAR_DIRECTION])
    return joined(
        (
            Summary(good.en and f"positive for {good.en}", f"利好{good.zh}"),
            Summary(bad.en and f"negative for {bad.en}", f"利空{bad.zh}"),
        )
    )


def tickers(symbols: Sequence[str]) -> Summary:
    shown, more = symbols[:MOST_NAMED], max(0, len(symbols) - MOST_NAMED)
    return Summary(
        ", ".join(shown) + (f" and {more} more" if more else ""),
        "、".join(shown) + (f"等{len(symbols)}家" if more else ""),
    )


def sectors(leanings: Mapping[str, float]) -> Summary:
    def names(side: int) -> Summary:
        ranked = sorted(leanings, key=lambda sector: -side * leanings[sector])[:MOST_SECTORS]
        chosen = (sector for sector in ranked if side * leanings[sector] > 0)
        return joined((Summary(sector, _SECTORS_ZH[sector]) for sector in chosen), ", ", "、")

    helped, hurt = names(1), names(-1)
    return joined(
        (
            Summary(helped.en and f"helps {helped.en}", f"利好{helped.zh}板块"),
            Summary(hurt.en and f"hurts {hurt.en}", f"利空{hurt.zh}板块"),
        )
    )


def stance(reading: Reading) -> Summary | None:
    if reading.stance is None:
        return None
    if abs(reading.stance) < CLEAR_STANCE:
        return Summary("neither hawkish nor dovish", "立场中性")
    return Summary("hawkish", "立场偏鹰") if reading.stance > 0 else Summary("dovish", "立场偏鸽")


def authority(reading: Reading) -> Summary:
    row = authorities().get(reading.authority or "")
    return Summary(reading.authority or "", row.zh) if row else Summary("", "")


def _party(reading: Reading, happening: Happening) -> Summary:
    if reading.authority and kind_of(happening.name).is_public:
        return authority(reading)
    return tickers(happening.tickers)


def _figure(figure: Figure) -> Summary:
    name, value, unit = FIGURES[figure.name], figure.value, figure.unit
    if unit == "%":
        amount = f"{value:+g}%" if figure.name in CHANGES else f"{value:g}%"
        return Summary(f"{name.en} {amount}", f"{name.zh}{amount}")
    en, zh = _scaled(value, _SCALES_EN), _scaled(value, _SCALES_ZH) + _UNITS_ZH.get(unit, unit)
    en = {"bp": f"{en} bp", "jobs": en}.get(unit, f"{unit} {en}")
    return Summary(f"{name.en} {en}", f"{name.zh}{zh}")


def _scaled(value: float, scales: Sequence[tuple[float, str]]) -> str:
    size, word = next((row for row in scales if abs(value) >= row[0]), (1, ""))
    return f"{value / size:,.3f}".rstrip("0").rstrip(".") + word
