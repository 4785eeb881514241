"""Whether a happening is done, or only proposed, expected, denied, undone or in the background."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from newsjury.events.reading import Stage
from newsjury.reading.taxonomy import EventKind
from newsjury.reading.text.phrases import Match, PhraseBook, load_table, word_set

Cue = Stage | Literal["expected"]
Cues = Sequence[Match[tuple[str, Cue]]]

PRECEDENCE: tuple[Cue, ...] = ("denied", "lifted", "expected", "proposed", "background", "done")
_WORDS_BEFORE: dict[Cue, int] = {
    "denied": 2,
    "lifted": 4,
    "expected": 3,
    "proposed": 5,
    "background": 3,
    "done": 6,
}
_WORDS_AFTER = 1
_ACT_AFTER = 6


@cache
def _book() -> PhraseBook[tuple[str, Cue]]:
    table = load_table("cues")
    return PhraseBook(
        {
            (side, cue): phrases
            for side in ("before", "after")
            for cue, phrases in table[side].items()
        }
    )


def stage_cues(tokens: Sequence[str]) -> Cues:
    return _book().find(tokens)


def stage_of(match: Match[str], kind: EventKind, tokens: Sequence[str], cues: Cues) -> Cue:
    if kind.type == "supply_chain":
        # In "fire suspends output", the verb is the disruption and not its end.
        stops = word_set("STOP CUT close+ delay+")
        cues = [cue for cue in cues if tokens[cue.start] not in stops]
    if kind.type == "guidance" or not kind.foreseeable:
        # "Its chief will resign" is an announcement, and "warns that sales will fall" an outlook.
        cues = [cue for cue in cues if tokens[cue.start] != "will"]
    found = {cue.key[1] for cue in cues if _bears_on(cue, match, tokens)}
    if (
        tokens[1] in ("after", "since")
        and "," in tokens[match.end :]
        and "," not in tokens[: match.start]
    ):
        return "background"  # "After rejecting a bid, Acme plans to list" is about the listing.
    if not kind.liftable:
        found.discard("lifted")
    if not found and kind.type == "policy_change" and kind.liftable:
        # Tariffs and sanctions are named daily. They are news only when someone acts.
        acts = tokens[1 if match.start == 2 else match.start] in word_set("STATE WATCHDOG")
        has_a_verb = match.end - match.start > 2 or tokens[match.end - 1].endswith(("s", "ed"))
        return "done" if acts and has_a_verb else "background"
    return next((cue for cue in PRECEDENCE if cue in found), "done")


def _bears_on(cue: Match[tuple[str, Cue]], match: Match[str], tokens: Sequence[str]) -> bool:
    side, stage = cue.key
    if side == "after":
        limit = _ACT_AFTER if stage == "done" else _WORDS_AFTER
        return 0 <= cue.start - match.end < limit
    if cue.start >= match.start:
        # The phrase's own first and last words, as in "suspends output", are no cue against it.
        is_own = cue.start == match.start and stage in ("denied", "lifted")
        return cue.end < match.end and not is_own
    between = tokens[cue.end : match.start]
    return len(between) <= _WORDS_BEFORE[stage] and word_set("JOINT").isdisjoint(between)
