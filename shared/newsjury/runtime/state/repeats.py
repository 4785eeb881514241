"""Fencing for `items`, where a former owner's last write may arrive beside the new owner's.

The first record under a key counts. A writer never repeats a key that it has read back, and each
record says how far that was, so a reader need only look for an earlier copy from there on.
"""

from collections.abc import Mapping

from cachetools import FIFOCache

from newsjury.runtime.event_log.port import Header, Log, Partition, Record
from newsjury.runtime.event_log.scan import scan

HEADER = "read-until"
KEYS_KEPT = 4_096


def read_until(positions: Mapping[Partition, int]) -> Header:
    """The header of a record whose writer found its key nowhere before these offsets."""
    return HEADER, b" ".join(b"%d" % offset for _, offset in sorted(positions.items()))


class Repeats:
    """Sees one partition's records in order. Its answers do not depend on where it started."""

    def __init__(self, log: Log, start: int) -> None:
        self._log = log
        self._offsets: FIFOCache[bytes | None, int] = FIFOCache(KEYS_KEPT)
        """Each key's last offset, complete for the newest `KEYS_KEPT` records from `_start` on."""
        self._start = start

    async def is_repeat(self, record: Record) -> bool:
        partition, since = record.partition, _read_until(record)
        if since < max(self._start, record.offset - KEYS_KEPT):
            oldest = max(since, (await self._log.starts([partition]))[partition])
            self._start = record.offset + 1
            async for records in scan(self._log, {partition: oldest}, {partition: record.offset}):
                if any(earlier.key == record.key for earlier in records):
                    return True
                self._offsets.update((earlier.key, earlier.offset) for earlier in records)
            self._start = since
        last, self._offsets[record.key] = self._offsets.get(record.key, -1), record.offset
        return last >= since


def _read_until(record: Record) -> int:
    """Without the header, a record counts as the first under its key."""
    try:
        return max(int(dict(record.headers)[HEADER].split()[record.partition.number]), 0)
    except (LookupError, ValueError, AttributeError):
        return record.offset
