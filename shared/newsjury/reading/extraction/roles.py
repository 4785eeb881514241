"""Which of a headline's companies a happening befalls."""

from collections.abc import Sequence
from typing import NamedTuple

from newsjury.reading.linking import SUBJECT_RELEVANCE, Link
from newsjury.reading.linking.links import RELEVANCE
from newsjury.reading.text.phrases import Match, word_set
from newsjury.reading.text.words import COMPANY, Words

_SOURCE_RELEVANCE = RELEVANCE["source"]
_TAGGED_AND_TOLD = RELEVANCE["tagged and in the body"]
_BIDS = ("takeover", "buyout")
_LIST_WORDS = (",", "and")
_PREPOSITIONS = ("for", "at", "of", "from", "against", "on", "with", "to", "into")


class Cast(NamedTuple):
    """A headline's words and its companies."""

    text: str
    words: Words
    at: dict[int, Link]
    """The companies that the headline names, by their position among the words."""
    tagged: tuple[str, ...]
    """Subjects that only the body or the producer names."""
    presumed: frozenset[str]
    """Those of them that a headline about them would have named."""


def cast_of(text: str, words: Words, links: Sequence[Link]) -> Cast:
    by_offset = {link.span[0]: link for link in reversed(links) if link.span}
    at = {
        position: by_offset[words.offsets[position]]
        for position, token in enumerate(words.tokens)
        if token == COMPANY
    }
    tagged = [
        link for link in links if link.relevance >= SUBJECT_RELEVANCE and link not in at.values()
    ]
    presumed = (e.ticker for e in tagged if e.name != e.ticker and e.relevance < _TAGGED_AND_TOLD)
    return Cast(text, words, at, tuple(link.ticker for link in tagged), frozenset(presumed))


def befallen(cast: Cast, match: Match[str], role: str) -> tuple[str, ...]:
    if not any(link.relevance >= SUBJECT_RELEVANCE for link in cast.at.values()):
        return cast.tagged
    if role == "any":
        positions = _in_clause(cast, match) or list(cast.at)
    elif role == "rated":
        is_own_act = _is_the_actor(cast, match) and not an_analyst_acts(cast, match)
        positions = _objects(cast, match) or ([] if is_own_act else _first_subjects(cast))
    elif role == "object":
        positions = _objects(cast, match)
        if not (positions or _is_the_actor(cast, match)):
            positions = _subjects(cast, match) or _later_objects(cast, match)
    else:
        positions = _subjects(cast, match)
    tokens = cast.words.tokens
    return tuple(
        cast.at[position].ticker
        for position in positions
        if cast.at[position].relevance >= SUBJECT_RELEVANCE
        and tokens[position + 1] not in word_set("RELATIVE")
        and not (role == "object" and _is_staff(tokens, position))
    )


def an_analyst_acts(cast: Cast, match: Match[str]) -> bool:
    """Whether the last party before the phrase gives opinions, or the phrase ends "at" one."""
    tokens = cast.words.tokens

    def is_analyst(position: int) -> bool:
        link = cast.at.get(position)
        return (
            link.relevance <= _SOURCE_RELEVANCE if link else tokens[position] in word_set("ANALYST")
        )

    parties = (at for at in range(match.start, 0, -1) if at in cast.at or is_analyst(at))
    opens = is_analyst(1) and word_set("CAUSE").isdisjoint(tokens[: match.start])
    follows = tokens[match.end] in ("at", "by") and is_analyst(match.end + 1)
    return opens or follows or is_analyst(next(parties, 0))


def _is_the_actor(cast: Cast, match: Match[str]) -> bool:
    """In "A sues a supplier", the suit does not befall A."""
    return match.start - 1 in cast.at and cast.words.tokens[match.start] in word_set("PURSUES")


def _is_staff(tokens: Sequence[str], position: int) -> bool:
    """A charge against "a former A engineer" or "the ex-CEO of A" is none against A."""
    before, after = tokens[max(0, position - 3) : position], tokens[position + 1 : position + 3]
    former = word_set("former ex")
    return (
        before[-1] in former
        or after[0] in former
        or (before[0] in former and before[-1] in ("of", "at"))
        or not word_set("STAFF").isdisjoint(after)
    )


def _later_objects(cast: Cast, match: Match[str]) -> list[int]:
    """Not in "sued by A", nor in "charges a trader with fraud in A shares"."""
    tokens, later = cast.words.tokens, [at for at in _first_subjects(cast) if at > match.start]
    if not later or tokens[match.end] == "by":
        return []
    return later if word_set("with that who").isdisjoint(tokens[match.end : later[0]]) else []


def _first_subjects(cast: Cast) -> list[int]:
    """Those meant in "A slips as B cuts its target" and in "Regulators open a probe of ... A"."""
    first = next(at for at, link in cast.at.items() if link.relevance >= SUBJECT_RELEVANCE)
    return _listed_with(cast, first, step=1)


def _objects(cast: Cast, match: Match[str]) -> list[int]:
    """The company within the phrase or soon after it, and those listed with it."""
    tokens = cast.words.tokens
    # In "A agrees to B takeover", the company within the phrase is the buyer.
    receives = tokens[match.start] in word_set("RECEIVES") and tokens[match.end - 1] in _BIDS
    for position in range(match.end if receives else match.start + 1, match.end + 3):
        if position == len(tokens):
            break
        if position in cast.at and cast.at[position].relevance >= SUBJECT_RELEVANCE:
            return _listed_with(cast, position, step=1)
        if position >= match.end and tokens[position] in word_set("CAUSE by from , : ;"):
            break
    return []


def _subjects(cast: Cast, match: Match[str]) -> list[int]:
    tokens = cast.words.tokens
    nearest = max((position for position in cast.at if position <= match.start), default=None)
    if nearest is None:
        inside = [position for position in cast.at if position < match.end]
        follows = match.end + 1 in cast.at and tokens[match.end] in _PREPOSITIONS
        # In "Weak outlook sinks A", nobody else is there to own the outlook.
        leads = match.start == 1 and [at for at in cast.at if at <= match.end + 3][:1]
        return inside or ([match.end + 1] if follows else leads or [])
    if _another_acts(cast, nearest, match.start):
        return []
    listed = _listed_with(cast, nearest, step=-1)
    # In "a deal with A, B misses estimates", A belongs to the first clause.
    return listed[:1] if tokens[listed[-1] - 1] in _PREPOSITIONS else listed[::-1]


def _in_clause(cast: Cast, match: Match[str]) -> list[int]:
    """In "A gains as B recalls cars", the recall is B's alone."""
    tokens = cast.words.tokens
    breaks = [at for at, token in enumerate(tokens) if token in word_set("BARRIER")]
    start = max((at for at in breaks if at < match.start), default=0)
    end = min((at for at in breaks if at >= match.end), default=len(tokens))
    return [at for at in cast.at if start < at < end]


def _listed_with(cast: Cast, position: int, step: int) -> list[int]:
    """The companies of "A, B, and C", walking from one of them in one direction."""
    listed, at = [position], position + step
    while cast.words.tokens[at] in _LIST_WORDS or (at in cast.at and at - step not in cast.at):
        if at in cast.at:
            listed.append(at)
        at += step
    return listed


def _another_acts(cast: Cast, company: int, start: int) -> bool:
    """Whether an unknown company stands between: "A falls as supplier cuts outlook"."""
    tokens, offsets = cast.words
    if not word_set("RELATIVE").isdisjoint(tokens[company + 1 : start]):
        return True
    name = start - 1
    return (
        name - 1 > company
        and tokens[name - 1] in word_set("CAUSE")
        and tokens[name] not in word_set("quarter STATE WATCHDOG OFFICER")
        and cast.text[offsets[name]].isupper()
        and cast.text[offsets[start]].islower()
    )
