"""Headlines from many fields against what each should give. `-s` prints the figures."""

from pathlib import Path

import pytest

from newsjury.events.item import Item
from tests.support.newsroom import Desk, by_ticker

LETTERS = {"FLASH": "F", "ALERT": "A", "DIGEST": "D", "FYI": "Y"}
LINES = Path(__file__).with_name("headlines.txt").read_text(encoding="utf-8").splitlines()
ROWS = [line.split("|") for line in LINES if not line.startswith("#")]
PARTS = {"mended": [row for at, row in enumerate(ROWS) if at % 3 != 2], "set aside": ROWS[2::3]}


def faults(signal, urgencies, types, tickers):
    top, links = signal.top_signal, by_ticker(signal.tickers_linked)
    if LETTERS[top.urgency] not in urgencies:
        yield top.urgency
    if types and top.signal_type not in types.split():
        yield top.signal_type
    for label in tickers.split():
        link = links.get(label.strip("!+-"))
        if bool(link and link.link_type == "direct") == label.startswith("!"):
            yield label
        elif label[-1] in "+-" and link.direction * int(f"{label[-1]}1") <= 0:
            yield f"direction of {label}"


@pytest.mark.parametrize(("part", "least"), [("mended", 0.9), ("set aside", 0.85)])
def test_most_headlines_get_their_urgency_type_companies_and_direction(part, least):
    desk, wrong = Desk(watch=[]), 0
    for at, (*labels, headline) in enumerate(PARTS[part]):
        # Over a week apart, so that no story is taken for a copy of another.
        item = desk.admit(headline, hours=200 * at)
        if isinstance(item, Item):
            found = list(faults(desk.judged(item), *labels))
        else:
            found = [] if "Y" in labels[0] else ["filtered"]
        if found:
            wrong += 1
            print(f"{headline}: {', '.join(found)}")
    total = len(PARTS[part])
    print(f"{part}: {total - wrong} of {total} right")
    assert 1 - wrong / total >= least
