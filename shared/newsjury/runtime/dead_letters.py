"""Reading dead letters and sending them back. A consumer group remembers how far retries got."""

from collections.abc import AsyncIterator

from pydantic import ValidationError

from newsjury.errors import UserError
from newsjury.events.dead_letter import DeadLetter
from newsjury.events.news import MAX_RECORD_BYTES
from newsjury.runtime.event_log.port import Outgoing, Partition, Record, append
from newsjury.runtime.event_log.scan import TIMEOUT_SECONDS, scan
from newsjury.runtime.service.context import Context

RETRY_GROUP = "dead-letter-retry"


async def letter_offsets(
    context: Context, *, retried_too: bool = False
) -> tuple[dict[Partition, int], dict[Partition, int]]:
    """Where the letters start and end."""
    log = context.log
    partitions = await log.partitions(context.topics.dead_letters)
    retried = {} if retried_too else await log.committed(context.topics.group(RETRY_GROUP))
    starts, ends = await log.starts(partitions), await log.ends(partitions)
    return {p: max(starts[p], retried.get(p, 0)) for p in partitions}, ends


async def read_letters(
    context: Context, *, retried_too: bool = False
) -> AsyncIterator[tuple[Record, DeadLetter]]:
    starts, ends = await letter_offsets(context, retried_too=retried_too)
    async for records in scan(context.log, starts, ends):
        for record in records:
            if letter := _letter(record):
                yield record, letter


async def retry_letters(context: Context) -> tuple[int, list[str]]:
    """How many records were sent back, and why each of the others was not."""
    positions, ends = await letter_offsets(context)
    sent, left = 0, []
    group = context.topics.group(RETRY_GROUP)
    async with context.log.member(context.topics.dead_letters, group) as letters:
        # One at a time, so that the letters that this retry itself causes stay for the next.
        while any(positions[p] < ends[p] for p in ends):
            records = await letters.poll(TIMEOUT_SECONDS, limit=1)
            if not records:
                raise UserError("another `dead-letters retry` is running, or Kafka is slow")
            (record,) = records
            try:
                await append(context.log, [await _original(context, record)])
                sent += 1
            except _NotRetriedError as error:
                left.append(f"letter {record.offset} was not resent: {error}")
            letters.done()
            positions[record.partition] = record.offset + 1
    return sent, left


class _NotRetriedError(Exception):
    pass


def _letter(record: Record) -> DeadLetter | None:
    try:
        return DeadLetter.model_validate_json(record.value)
    except ValidationError:
        return None


async def _original(context: Context, record: Record) -> Outgoing:
    letter = _letter(record)
    if letter is None:
        raise _NotRetriedError("it is no dead letter")
    origin = letter.origin
    if origin.topic == context.topics.results:
        raise _NotRetriedError("its item was decided without that result")
    if letter.size_bytes > MAX_RECORD_BYTES:
        # It may have arrived compressed. Kafka could refuse it now, and no later letter would go.
        raise _NotRetriedError("it is over the limit of 1 MB; have its producer send less")
    if not letter.truncated:
        return Outgoing(origin.topic, record.key, letter.value)
    partition = Partition(origin.topic, origin.partition)
    if (await context.log.starts([partition]))[partition] <= origin.offset:
        async for found in scan(
            context.log, {partition: origin.offset}, {partition: origin.offset + 1}
        ):
            return Outgoing(origin.topic, record.key, found[0].value)
    raise _NotRetriedError("only its start was kept, and the whole record has expired")
