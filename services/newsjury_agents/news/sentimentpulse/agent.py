"""Social chatter: surges against a ticker's own baseline, and moods that the price contradicts."""

from newsjury.agent import abstain, assess_subjects
from newsjury.events.assessment import Assessment
from newsjury.events.item import Item
from newsjury.events.result import AgentResult
from newsjury.market.snapshots.table import SnapshotView
from newsjury.reading.effects import named
from newsjury_agents.assessment_builder import AssessmentBuilder
from newsjury_agents.news import replies
from newsjury_agents.news.replies import Summary
from newsjury_agents.news.sentimentpulse.chatter import CLEAR_MOOD, Chatter, chatter
from newsjury_agents.news.summaries import phrases

AGENT_ID = "sentimentpulse"
MIN_POSTS = 3
USUAL_IMPACT, SURGE_IMPACT, DIVERGENCE_IMPACT = 0.2, 0.3, 0.15
"""The last two are added to the first."""
MAX_CONFIDENCE, HALF_CONFIDENCE_POSTS = 0.7, 10
BACKDROP_RELEVANCE = 0.15
"""Chatter about a company says little about how much this story matters."""

NO_POSTS = "No social post of the last 30 days about the item's companies is loaded."
QUIET = Summary("Little social chatter in the last day.", "过去一天社交媒体讨论很少。")


def analyze(item: Item, snapshots: SnapshotView) -> AgentResult:
    found = {subject.ticker: chatter(snapshots, subject.ticker) for subject in item.subjects}
    if not any(found.values()):
        return abstain(AGENT_ID, item, NO_POSTS)
    heard = {ticker: each for ticker, each in found.items() if each and each.posts >= MIN_POSTS}
    reading = item.reading
    if reading is None:
        return assess_subjects(
            AGENT_ID, item, lambda t: _assess(t, heard[t]) if t in heard else QUIET.en
        )
    if not heard:
        return replies.outside_field(AGENT_ID, item, reading, QUIET)
    ticker = max(heard, key=lambda ticker: _impact(heard[ticker]))
    loudest = heard[ticker]
    is_news = loudest.surges or loudest.diverges
    is_the_story = reading.signal_type == "social_buzz"
    outranks = is_news and (is_the_story or not reading.is_event)
    return replies.reply(
        AGENT_ID,
        item,
        "social_buzz",
        phrases.summary(item, None, _told(ticker, loudest)),
        " ".join(_told(*each).en for each in heard.items()),
        impact=_impact(loudest) if outranks else min(_impact(loudest), reading.impact / 2),
        confidence=_confidence(loudest),
        relevance=1 if is_the_story and is_news else BACKDROP_RELEVANCE * outranks,
        # Links are averaged over agents, so a link of its own would water down real news.
        links=[link for link in named(reading) if is_the_story and link.ticker in heard],
        assessments=(_assess(*each) for each in heard.items()),
    )


def _impact(heard: Chatter) -> float:
    return USUAL_IMPACT + SURGE_IMPACT * heard.surges + DIVERGENCE_IMPACT * heard.diverges


def _confidence(heard: Chatter) -> float:
    return MAX_CONFIDENCE * heard.posts / (heard.posts + HALF_CONFIDENCE_POSTS)


def _mood(heard: Chatter) -> Summary:
    if abs(heard.mood) < CLEAR_MOOD:
        return Summary("undecided", "多空不明")
    return Summary("bullish", "偏多") if heard.mood > 0 else Summary("bearish", "偏空")


def _told(ticker: str, heard: Chatter) -> Summary:
    mood, times, move = _mood(heard), heard.times_baseline, heard.move_pct
    en = f"{ticker} drew {heard.posts} social posts in a day"
    zh = f"{ticker}一天内有{heard.posts}条社交媒体帖子"
    if heard.surges:
        en, zh = f"{en}, {times:.1f} times the usual", f"{zh}，为平时的{times:.1f}倍"
    en, zh = f"{en}. The mood is {mood.en}", f"{zh}。情绪{mood.zh}"
    if heard.diverges:
        en += f", although the price moved {move:+.1f}% in five sessions"
        zh += f"，与近五个交易日的股价走势（{move:+.1f}%）背离"
    return Summary(f"{en}.", f"{zh}。")


def _assess(ticker: str, heard: Chatter) -> Assessment:
    sheet, score = AssessmentBuilder(ticker), heard.mood * _impact(heard)
    sheet.note("posts_24h", heard.posts)
    sheet.note("baseline_posts_per_day", heard.baseline)
    sheet.note("times_baseline", heard.times_baseline, "x")
    sheet.note("bullish_authors", heard.bullish)
    sheet.note("bearish_authors", heard.bearish)
    sheet.note("mood", _mood(heard).en)
    sheet.note("price_move_5d", heard.move_pct, "%")
    sheet.cite(*heard.citations)
    finding = "Social chatter is {mood} ({bullish_authors} authors for, {bearish_authors} against)"
    if heard.surges:
        sheet.flag("mention_surge")
        finding += ", at {times_baseline} times its usual volume"
    if heard.diverges:
        sheet.flag("price_divergence")
        finding += ", while the price moved {price_move_5d:+}% in five sessions"
    if heard.baseline is None:
        sheet.flag("no_baseline")
    sheet.say(f"{finding}.", "flow", score)
    return sheet.assessment(score, _confidence(heard))
