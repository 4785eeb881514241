"""Which story an item belongs to, and whether it adds anything to it."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from newsjury.reading.taxonomy import PUBLIC_TYPES
from newsjury.stories.memory import DAY, HORIZON, StoryMemory, event_key, minhash_keys, story_key
from newsjury.stories.story_record import NO_COMPANY, Claim, StoryRecord

SIMILAR = 0.6
"""Two headlines with this share of their words in common belong to one story."""
STORY_DAYS = {"results": 7.0, "deal": 5.0, "distress": 7.0, "chief": 5.0}
USUAL_STORY_DAYS = 3.0
"""For this many days, news of one kind about one company is one story, however it is worded."""
PUBLIC_STORY_DAYS = 1.0
MIN_SHARED_WORDS, LOOSELY_SIMILAR = 2, 0.2
# fmt: off
REPEATABLE = frozenset({
    "setback", "approval", "trial", "safety", "lawsuit", "divestment", "deal", "conflict",
    "currency", "contract", "launch", "partnership", "investment",
})
# fmt: on
"""These stories can recur within a week, so two reports must also share words beyond the name."""
RELEASES = ("inflation", "jobs")
"""A report of these statistics that names no country is taken for the day's release."""
MIN_SECONDARY_IMPACT = 0.6
"""Below this impact, a claim that is not the headline's strongest adds nothing to a story."""
STRONGER_BY = 0.1
"""A claim that is this much stronger than the story's earlier ones adds to it."""
COPY_NOVELTY, ADDITION_NOVELTY = 0.25, 0.6
MAX_CANDIDATES, MAX_REPORTS = 8, 30


class Placement(NamedTuple):
    story_id: str
    novelty: float = 1.0
    is_copy: bool = False


def place(memory: StoryMemory, new: StoryRecord, revises: StoryRecord | None = None) -> Placement:
    related: dict[str, StoryRecord] = {}
    for earlier in [revises] if revises else _related(memory, new):
        related.setdefault(earlier.story_id, earlier)
    known = {story: _claims(memory, earlier, new.time) for story, earlier in related.items()}
    # A claim in any related story is no news, whichever story this item joins.
    adds = _adds(new, {claim for claims in known.values() for claim in claims})
    for story_id, earlier in related.items():
        contradicts = _contradicts(new.claims, known[story_id])
        if contradicts and not revises:
            continue
        if contradicts or adds or (revises and _corrects(new, earlier)):
            return Placement(story_id, ADDITION_NOVELTY)
        novelty = round(COPY_NOVELTY * (1 - _similarity(new, earlier) / 2), 4)
        return Placement(story_id, novelty, is_copy=True)
    return Placement(new.id)


def _claims(memory: StoryMemory, earlier: StoryRecord, now: float) -> set[Claim]:
    reports = memory.latest(story_key(earlier.story_id), now - HORIZON, now, MAX_REPORTS)
    return {claim for record in (earlier, *reports) for claim in record.claims}


def _related(memory: StoryMemory, new: StoryRecord) -> Iterator[StoryRecord]:
    """Reports of the same event, and then headlines in much the same words."""
    for claim in new.claims:
        if claim.story:
            days = STORY_DAYS.get(claim.story, USUAL_STORY_DAYS)
            since = new.time - DAY * (PUBLIC_STORY_DAYS if claim.ticker == NO_COMPANY else days)
            key = event_key(claim.ticker, claim.story)
            found = memory.latest(key, since, new.time, MAX_CANDIDATES)
            yield from (earlier for earlier in found if _same_event(new, earlier, claim))
    candidates = {
        record.id: record
        for key in (new.fingerprints.headline, *minhash_keys(new))
        for record in memory.latest(key, new.time - HORIZON, new.time, MAX_CANDIDATES)
    }
    alike = [record for record in candidates.values() if _reworded(new, record)]
    yield from sorted(alike, key=lambda each: (-_similarity(new, each), -each.time, each.id))


def _same_event(new: StoryRecord, earlier: StoryRecord, claim: Claim) -> bool:
    if claim.story != "results" and _other_region(new, earlier):
        return False
    has_no_region = claim.ticker == NO_COMPANY and not new.region and claim.story not in RELEASES
    if claim.story in REPEATABLE or has_no_region:
        shared = set(new.words).intersection(earlier.words) - {claim.ticker}
        if shared.intersection(new.tickers):
            return True  # Both name the same other party.
        similarity = _similarity(new, earlier)
        return similarity >= (LOOSELY_SIMILAR if len(shared) >= MIN_SHARED_WORDS else SIMILAR)
    return True


def _reworded(new: StoryRecord, earlier: StoryRecord) -> bool:
    return (
        _similarity(new, earlier) >= SIMILAR
        and not set(new.tickers).isdisjoint(earlier.tickers)
        and not _other_region(new, earlier)
        and not _corrects(new, earlier)
    )


def _corrects(new: StoryRecord, earlier: StoryRecord) -> bool:
    """Whether a figure differs, or one rises, falls or denies where the other does not."""
    ours, theirs = set(new.directions), set(earlier.directions)
    is_opposite = bool((ours - theirs) - {"not"}) and bool((theirs - ours) - {"not"})
    shared = {name for name, _ in new.figures} & {name for name, _ in earlier.figures}
    agreed = {name for name, _ in set(new.figures) & set(earlier.figures)}
    return is_opposite or "not" in ours ^ theirs or bool(shared - agreed)


def _other_region(new: StoryRecord, earlier: StoryRecord) -> bool:
    return bool(new.region and earlier.region and new.region != earlier.region)


def _contradicts(new: Sequence[Claim], known: Collection[Claim]) -> bool:
    """The opposite fact is never a copy. A mixed story already holds both sides."""
    for claim in new:
        signs = {old.sign for old in known if old[:3] == claim[:3]}
        both_sides = any(other[:3] == claim[:3] and other.sign == -claim.sign for other in new)
        if claim.sign and -claim.sign in signs and claim.sign not in signs and not both_sides:
            return True
    return False


def _adds(new: StoryRecord, known: Collection[Claim]) -> bool:
    """A policy that a company's headline names in second place is context, not news."""
    lead = max((claim.impact for claim in new.claims), default=0.0)
    return any(
        not any(_covers(old, claim) for old in known)
        for claim in new.claims
        if claim.impact == lead
        or (claim.impact >= MIN_SECONDARY_IMPACT and claim.aspect not in PUBLIC_TYPES)
    )


def _covers(old: Claim, new: Claim) -> bool:
    return (
        old[:3] == new[:3]
        and new.sign in (0, old.sign)
        and (new.stage == old.stage or (new.stage, old.stage) == ("proposed", "done"))
        and new.impact < old.impact + STRONGER_BY
    )


def _similarity(one: StoryRecord, other: StoryRecord) -> float:
    shared = len(set(one.words).intersection(other.words))
    return shared / max(1, len(one.words) + len(other.words) - shared)
