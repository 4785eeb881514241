"""The synthesizer service: the join and the cache writer, side by side."""

from newsjury.runtime.context import Context, together
from newsjury.runtime.lag import report_lag
from newsjury_synthesizer.cache_writer import write_cache
from newsjury_synthesizer.faust_app import run_join


async def serve(context: Context) -> None:
    await together(run_join(context), write_cache(context), report_lag(context))
