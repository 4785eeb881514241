"""Who did what, in sentences that claim no more than the headline does."""

from collections.abc import Sequence

from newsjury.events.item import Item
from newsjury.events.reading import Happening, Reading
from newsjury.reading.linking.links import RELEVANCE
from newsjury.reading.sentences import Sentence, sentences_for
from newsjury.reading.taxonomy import kind_of
from newsjury_agents.news.replies import Summary
from newsjury_agents.news.summaries import phrases
from newsjury_agents.news.summaries.figures import figures_of

NAMED_ABOVE = RELEVANCE["tagged and in the body"]
"""No deed is put down to a company that the headline does not name."""
UNCONFIRMED = Summary("this is only proposed or reported", "")


def told(item: Item, reading: Reading, happenings: Sequence[Happening]) -> Summary:
    """The English is empty if any of them has no sentence, so that the headline is quoted."""
    shown = [each for each in happenings if each.stage != "background"] or happenings
    found = {each: _row(item, reading, each) for each in shown}
    covered = {row.other for row in found.values() if row}
    deeds: dict[Summary, list[Summary]] = {}
    for each, row in found.items():
        if each.name not in covered:
            deeds.setdefault(_party(reading, each), []).append(_deed(item, reading, each, row))
    is_unconfirmed = all(row and each.stage == "proposed" for each, row in found.items())
    said = phrases.sentences(
        *(_clause(party, what) for party, what in deeds.items()),
        UNCONFIRMED if is_unconfirmed else None,
    )
    is_whole = all(deed.en for what in deeds.values() for deed in what)
    return said if is_whole else Summary("", said.zh)


def _clause(party: Summary, deeds: Sequence[Summary]) -> Summary:
    what = phrases.listed(deeds, "，")
    if len(deeds) == 2 and "," in deeds[0].en:
        what = what._replace(en=f"{deeds[0].en}, and {deeds[1].en}")
    return Summary(f"{party.en} {what.en}", party.zh + what.zh)


def _row(item: Item, reading: Reading, happening: Happening) -> Sentence | None:
    if happening.stage not in ("done", "proposed") or not _has_one_actor(reading, happening):
        return None
    if _is_mixed(reading, happening):
        return None
    rows = sentences_for(happening.name, item.headline)
    return next((row for row in rows if not row.other or _other(reading, row, happening)), None)


def _is_mixed(reading: Reading, happening: Happening) -> bool:
    """Only the headline says which figure beat and which missed."""
    return any(
        each.sign * happening.sign < 0 and kind_of(each.name).type == kind_of(happening.name).type
        for each in reading.happenings
        if each.tickers == happening.tickers
    )


def _has_one_actor(reading: Reading, happening: Happening) -> bool:
    if kind_of(happening.name).central_bank:
        return bool(reading.authority)
    named = {each.ticker for each in reading.mentions if each.relevance > NAMED_ABOVE}
    return len(happening.tickers) == 1 and happening.tickers[0] in named


def _other(reading: Reading, row: Sentence, happening: Happening) -> Happening | None:
    others = (
        e for e in reading.happenings if e.name == row.other and e.tickers != happening.tickers
    )
    return next((each for each in others if _has_one_actor(reading, each)), None)


def _party(reading: Reading, happening: Happening) -> Summary:
    kind = kind_of(happening.name)
    if kind.central_bank:
        return phrases.authority(reading)
    if kind.is_public:
        return phrases.NOTHING
    return phrases.listed(phrases.company(reading, ticker) for ticker in happening.tickers)


def _deed(item: Item, reading: Reading, happening: Happening, row: Sentence | None) -> Summary:
    # In a story about several companies, the figures are taken to be the first one's.
    is_first = happening.tickers == reading.happenings[0].tickers
    figures = figures_of(item.headline, reading, happening) if is_first else phrases.NOTHING
    if row is None:
        aside = figures.zh if figures.zh.startswith("，") else ""
        return Summary("", f"相关消息：{phrases.happened(happening).zh}{aside}")
    en, zh = row.en, row.zh
    if happening.stage == "proposed":
        en, zh = row.may and f"may {row.may}", f"据报可能{zh}"
    if other := _other(reading, row, happening):
        name = _party(reading, other)
        en, zh = en.format(other=name.en), zh.format(other=name.zh)
    # "The central bank" is no name, and the headline has one.
    is_nameless = kind_of(happening.name).central_bank and (reading.authority or "")[:2] == "a "
    return Summary("" if is_nameless or not en else en + figures.en, zh + figures.zh)
