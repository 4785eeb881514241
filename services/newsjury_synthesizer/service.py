"""The synthesizer service: the join and the cache writer, side by side."""

from newsjury.runtime.service.context import Context, together
from newsjury.runtime.service.lag import report_lag
from newsjury_synthesizer.cache.signals import write_cache
from newsjury_synthesizer.faust_app import run_join
from newsjury_synthesizer.synthesizer import Synthesizer


async def serve(context: Context) -> None:
    synthesizer = Synthesizer(context)
    await together(
        run_join(context, synthesizer),
        write_cache(context, lambda: synthesizer.assigned),
        report_lag(context),
    )
