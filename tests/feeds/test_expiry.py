import asyncio
import datetime as dt

from newsjury.events.facts.base import END_OF_TIME
from newsjury.events.facts.context import SocialPost
from newsjury.runtime.snapshots import SnapshotFollower, publish_facts
from newsjury_feeds.expiry import RETENTION, expire
from newsjury_feeds.provider import DAY
from tests.feeds import data_providers as data
from tests.feeds.rig import NOW
from tests.support.stack import records_of

LOADED = SocialPost(subject="NVDA", source="export", known_at=NOW, platform="forum", id="loaded")


async def test_the_posts_of_the_feeds_expire_once_and_loaded_ones_stay(server, start):
    server.answer = lambda request: data.stocktwits(request, [1, 2])
    rig = await start("stocktwits")
    context, today = rig.context, dt.datetime.now(dt.UTC)
    await publish_facts(context.log, context.topics, [LOADED])
    await rig.poll()
    await expire(context, context.log, today + RETENTION - DAY)
    assert len(await rig.facts(SocialPost)) == 3
    for _ in range(2):
        await expire(context, context.log, today + RETENTION + DAY)
    assert await rig.facts(SocialPost) == [LOADED]
    assert sum(not r.value for r in await records_of(context, context.topics.snapshots)) == 1

    refused = []

    async def refuse(record, reason):
        refused.append(reason)

    follower = SnapshotFollower(context, refuse)
    following = asyncio.create_task(follower.follow())
    await follower.reach()
    following.cancel()
    assert refused == []
    assert follower.table.view(END_OF_TIME).history(SocialPost, "NVDA") == [LOADED]


async def test_a_post_that_is_too_old_to_keep_is_not_published(server, start):
    server.answer = lambda request: data.youtube(request, [1, 2])
    rig = await start("youtube")
    rig.clock.time += RETENTION + DAY
    assert (await rig.poll()).failures == 0
    assert await rig.facts(SocialPost) == []
