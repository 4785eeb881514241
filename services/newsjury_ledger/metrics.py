"""What the ledger exports. Only the replica that keeps the book sets these."""

from prometheus_client import Gauge

from newsjury.runtime.service.metrics import DEAD_LETTERS

ACTIVE = Gauge("newsjury_ledger_active", "1 in the replica that keeps the book, 0 in a standby.")
LAG = Gauge("newsjury_ledger_lag", "Signals that the ledger has yet to read.")
ENTRIES = Gauge("newsjury_ledger_entries", "Ticker-sessions in the book, by state.", ["state"])
WEIGHT = Gauge("newsjury_ledger_weight", "An agent's weight.", ["agent"])
CALLS = Gauge("newsjury_ledger_calls", "An agent's resolved calls.", ["agent"])
HITS = Gauge("newsjury_ledger_hits", "An agent's resolved calls that were right.", ["agent"])

# A series that starts at its first event hides that event from `increase`.
DEAD_LETTERS.labels("ledger")
