"""The ingest loop. A record on `news` ends as an item, filtered, a duplicate or a dead letter."""

import structlog

from newsjury.events.decoding import BadRecordError, decode_news
from newsjury.events.facts.base import ALWAYS_KNOWN
from newsjury.events.facts.control import Watch
from newsjury.events.item import Item, Origin
from newsjury.market.watchlist import parse_tickers, replacement
from newsjury.reading.model.classifier import TextModel, load_model
from newsjury.runtime.event_log.outbox import Outbox
from newsjury.runtime.event_log.port import Member, Outgoing, Partition, Record, append
from newsjury.runtime.service.context import POLL_SECONDS, Context, together
from newsjury.runtime.service.lag import report_lag
from newsjury.runtime.snapshots import SnapshotFollower, publish_facts, read_table
from newsjury_ingest import metrics
from newsjury_ingest.back_pressure import BackPressure
from newsjury_ingest.intake import Dropped, Intake
from newsjury_ingest.recovery import Recovery

BATCH = 100

logger = structlog.get_logger()


async def serve(context: Context) -> None:
    model = load_model(context.settings.model_path)
    await _seed_watchlist(context)
    await _Ingest(context, model, await context.log.partitions(context.topics.items)).run()


async def _seed_watchlist(context: Context) -> None:
    """The setting gives the first watchlist. Later changes are on the topic and outrank it."""
    if context.settings.watch:
        table = await read_table(context.log, context.topics, Watch.kind)
        if not table.view(ALWAYS_KNOWN).subjects(Watch):
            facts = replacement((), parse_tickers(context.settings.watch))
            await publish_facts(context.log, context.topics, facts)


class _Ingest:
    def __init__(self, context: Context, model: TextModel, items: list[Partition]) -> None:
        settings = context.settings
        self._context = context
        self._snapshots = SnapshotFollower(context, self._refuse_snapshot)
        self._intake = Intake(
            self._snapshots.table,
            model,
            settings.agent_specs,
            settings.profile,
            settings.story_memory,
        )
        self._read_back = Recovery(context, items, self._intake.remember)
        self._pressure = BackPressure(context, items)
        self._generation = 0

    async def run(self) -> None:
        self._context.health.beat("ingest", ready=False)
        followers = self._snapshots.follow(), self._read_back.follow(), report_lag(self._context)
        await together(*followers, self._consume())

    async def _consume(self) -> None:
        context = self._context
        # Catching up first keeps a replica that has just started from stalling the partition.
        if not (await self._snapshots.reach() and await self._read_back.catch_up()):
            return
        async with context.log.member(context.topics.news, context.topics.group("ingest")) as news:
            while context.running:
                context.health.beat("ingest", ready=news.generation > 0)
                if room := await self._pressure.room():
                    await self._step(news, min(room, BATCH))

    async def _step(self, news: Member, limit: int) -> None:
        records = await news.poll(POLL_SECONDS, limit)
        if not records or not await self._snapshots.reach():
            return
        if self._generation != news.generation:
            self._generation = news.generation
            if not await self._read_back.catch_up():
                return
        outbox = Outbox(self._context.log)
        for record in records:
            await outbox.add(self._outputs(record))
        await outbox.confirm()
        news.done()

    def _outputs(self, record: Record) -> list[Outgoing]:
        origin = record.origin
        outcome = self._admit(record, origin)
        if isinstance(outcome, Item):
            metrics.NEWS.labels("item").inc()
            self._pressure.spend(1)
            stamps = {"snapshot_position": self._snapshots.position, "origin": origin}
            value = outcome.model_copy(update=stamps).encode()
            self._read_back.expect(value, origin)
            return [Outgoing(self._context.topics.items, outcome.id.encode(), value)]
        metrics.NEWS.labels(outcome.outcome).inc()
        if outcome.outcome == "dead_letter":
            return [self._context.dead_letter("ingest", record, outcome.reason)]
        logger.debug(outcome.outcome, reason=outcome.reason, offset=record.offset)
        return []

    def _admit(self, record: Record, origin: Origin) -> Item | Dropped:
        if self._read_back.was_issued(origin):
            return Dropped("duplicate", "this record already became an item")
        try:
            news = decode_news(record.value)
            return self._intake.admit(news, news.received_at or origin.recorded_at)
        except BadRecordError as error:
            return Dropped("dead_letter", str(error))
        except Exception as error:  # A fault in a rule must not become a crash loop.
            logger.exception("reading failed", offset=record.offset)
            return Dropped("dead_letter", f"reading failed: {error!r}")

    async def _refuse_snapshot(self, record: Record, reason: str) -> None:
        await append(self._context.log, [self._context.dead_letter("ingest", record, reason)])
