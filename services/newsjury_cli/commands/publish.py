"""`newsjury publish`."""

from typing import Annotated

import typer

from newsjury_cli import options


def publish(
    news: options.NewsPaths,
    since: options.Since = None,
    until: options.Until = None,
    historical: Annotated[
        bool,
        typer.Option("--historical", help="Judge each story as of its publication, not as of now."),
    ] = False,
    dry_run: options.DryRun = False,
    timezone: options.Timezone = None,
    date_order: options.DateOrder = None,
    encoding: options.Encoding = None,
) -> None:
    """Send news files to the running stack, in time order."""
    from newsjury_cli.console import count_of, say, write_line
    from newsjury_cli.inputs.files import Files, time_of
    from newsjury_cli.inputs.moments import Window
    from newsjury_cli.stack.sending import send_news, stale_notice

    files = Files(timezone=timezone, date_order=date_order, encoding=encoding)
    window = Window.of(since, until, files.options)
    stories = files.news(news, window, keep_undated=not (historical or since or until))
    if historical:
        stories = [each.model_copy(update={"received_at": time_of(each)}) for each in stories]
    if dry_run:
        for story in stories:
            write_line(story.encode())
    else:
        from newsjury_cli.stack.connection import on_stack

        on_stack(lambda context: send_news(context, stories))
    say(f"{'Read' if dry_run else 'Published'} {count_of(len(stories), 'story')}.")
    if notice := stale_notice(stories):
        say(notice)
    files.finish()
