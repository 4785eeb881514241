"""Which signals become alerts, and where they go.

Whether a destination is complete is checked by the alerts service alone, so that every service
can share one settings file while only that one is given the secrets.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, SecretStr, model_validator
from pydantic_settings import NoDecode

from newsjury.events.base import SignalType, Urgency
from newsjury.events.card import Rating
from newsjury.events.verdict import Action
from newsjury.market.exchanges.symbols import normalize
from newsjury.runtime.settings.addresses import parse_url, secret_url
from newsjury.runtime.settings.base import ANY_CASE, TO_UPPER, Names, Section, split_names


def _as_text(value: Any) -> Any:
    """A chat's id looks like a number, and a secret read from a file ends in a line break."""
    return str(value).strip() if isinstance(value, str | int) else value


def _ticker(text: str) -> str:
    if (ticker := normalize(text)) is None:
        raise ValueError(f"{text[:40]!a} is not a ticker symbol")
    return ticker


_LIST = BeforeValidator(split_names)
Urgencies = Annotated[tuple[Annotated[Urgency, TO_UPPER], ...], NoDecode, _LIST]
Tickers = Annotated[tuple[Annotated[str, AfterValidator(_ticker)], ...], NoDecode, _LIST]
Words = Annotated[tuple[Annotated[str, ANY_CASE], ...], NoDecode, _LIST]
Text = Annotated[str, BeforeValidator(_as_text)]
Secret = Annotated[SecretStr, BeforeValidator(_as_text)]
WebUrl = Annotated[Secret, secret_url("https", "http")]
Minutes = Annotated[float, Field(ge=0, le=10_000_000)]
Kind = Literal["telegram", "slack", "discord", "webhook", "email"]
DestinationName = Annotated[str, ANY_CASE, Field(pattern=r"^[a-z][a-z0-9_-]{0,47}$")]


class AlertRule(Section):
    """Every condition that is given must hold. Within a list, any entry will do."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field(default="", max_length=60)
    """Shown in the alert."""
    urgencies: Urgencies = ()
    """By default FLASH and ALERT; any, if the rule is about ratings, actions or flags."""
    signal_types: Annotated[tuple[Annotated[SignalType, ANY_CASE], ...], _LIST] = ()
    tickers: Tickers = ()
    ratings: Annotated[tuple[Annotated[Rating, ANY_CASE], ...], _LIST] = ()
    rating_change: bool = False
    lens: Annotated[Literal["investment", "momentum"], ANY_CASE] | None = None
    """The lens that `ratings` and `rating_change` look at; by default either."""
    actions: Annotated[tuple[Annotated[Action, TO_UPPER], ...], _LIST] = ()
    flags: Words = ()
    """Of the signal, of a card, or of an agent's assessment of the card's ticker."""
    to: Words = ()
    """Names of destinations; by default all."""


class Destination(Section):
    model_config = ConfigDict(extra="forbid")

    kind: Annotated[Kind, ANY_CASE]
    url: Secret | None = None
    """The webhook's address, the mail server's, or that of another Telegram Bot API server."""
    secret: Secret | None = None
    """A Telegram bot's token, a webhook's signing secrets, or a mail server's password."""
    chat_id: Text | None = None
    sender: Text | None = None
    recipients: Names = ()

    @model_validator(mode="after")
    def _url_suits_the_kind(self) -> Self:
        if self.url:
            schemes = ("smtp", "smtps") if self.kind == "email" else ("https", "http")
            parse_url(self.url.get_secret_value(), *schemes)
        return self


SHORTHANDS: dict[Kind, dict[str, str]] = {
    "telegram": {
        "secret": "telegram_bot_token",
        "chat_id": "telegram_chat_id",
        "url": "telegram_url",
    },
    "slack": {"url": "slack_webhook_url"},
    "discord": {"url": "discord_webhook_url"},
    "webhook": {"url": "webhook_url", "secret": "webhook_secret"},
    "email": {
        "url": "smtp_url",
        "secret": "smtp_password",
        "sender": "email_from",
        "recipients": "email_to",
    },
}
"""The plain settings that fill the fields of one destination of each kind, named after it."""


class AlertSettings(Section):
    telegram_bot_token: Secret | None = None
    """With `telegram_chat_id`, sends alerts to Telegram."""
    telegram_chat_id: Text | None = None
    """A chat's number, or a channel's `@name`."""
    telegram_url: WebUrl | None = None
    """A Bot API server other than Telegram's own."""
    slack_webhook_url: WebUrl | None = None
    """Sends alerts to this incoming webhook of Slack."""
    discord_webhook_url: WebUrl | None = None
    """Sends alerts to this webhook of Discord."""
    webhook_url: WebUrl | None = None
    """Sends alerts to this address as JSON, signed with `webhook_secret`."""
    webhook_secret: Secret | None = None
    """`whsec_` and base64. Several, separated by spaces, each sign every alert."""
    smtp_url: Annotated[Secret, secret_url("smtp", "smtps")] | None = None
    """With `email_to`, sends alerts by e-mail: `smtp://user@host:587` or `smtps://user@host`."""
    smtp_password: Secret | None = None
    """The password of the user in `smtp_url`."""
    email_from: Text | None = None
    """The sender of alerts; by default the first recipient."""
    email_to: Names = ()
    """The addresses that get alerts."""
    alert_destinations: dict[DestinationName, Destination] = Field(default_factory=dict)
    """More destinations, by name: `NEWSJURY_ALERT_DESTINATIONS__DESK__URL` fills in a secret."""

    alert_rules: tuple[AlertRule, ...] = ()
    """A signal becomes an alert if any rule matches."""
    alert_urgencies: Urgencies = ("FLASH", "ALERT")
    """The urgencies that alert when there are no rules, or a rule asks for nothing else."""
    alert_tickers: Tickers = ()
    """When there are no rules, only these tickers alert; by default all news does."""
    alert_cooldown_minutes: Minutes = 15
    """After an alert, only more urgent news of the same ticker alerts for this long."""
    alert_max_age_minutes: Annotated[Minutes, Field(gt=0)] = 60
    """A signal whose `as_of` is older than this when it is read makes no alert."""
    alert_timeout_seconds: float = Field(default=15, gt=0, le=100)
    """The longest that one attempt at a delivery may take."""
    alert_retry_seconds: float = Field(default=1, gt=0, le=60)
    """The wait after a failed attempt. It doubles with each failure in a row, up to a minute."""
    alert_give_up_minutes: Minutes = 360
    """An alert that has waited this long for a failing destination becomes a dead letter."""

    @property
    def destinations(self) -> dict[str, Destination]:
        """Those of the plain settings and those of `alert_destinations`, which rank higher."""
        plain: dict[str, Destination] = {}
        for kind, names in SHORTHANDS.items():
            values = {field: getattr(self, name) for field, name in names.items()}
            if given := {field: value for field, value in values.items() if value}:
                plain[kind] = Destination(kind=kind, **given)
        return plain | self.alert_destinations
