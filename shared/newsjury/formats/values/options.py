"""What a user can say about files that the files do not say themselves."""

from dataclasses import dataclass
from datetime import tzinfo
from typing import Literal, get_args

from newsjury.errors import UserError
from newsjury.formats.values.zones import named_zone

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command-line option of the same name. A wrong value is a `UserError`."""

    ticker: str | None = None
    """For market data that names no ticker."""
    timezone: str | None = None
    """For times without a zone: `America/New_York`, `+07:00`, `WIB`. UTC by default."""
    date_order: DateOrder | None = None
    """Settles dates such as 01/02/2024."""
    decimal: DecimalMark | None = None
    """Settles numbers such as 1,234."""
    encoding: str | None = None
    """The encoding of text files, where it is detected wrongly."""

    def __post_init__(self) -> None:
        _check_choice("--date-order", self.date_order, get_args(DateOrder))
        _check_choice("--decimal", self.decimal, get_args(DecimalMark))
        if self.timezone is not None and self.zone is None:
            raise UserError(
                f"--timezone: {self.timezone!r} is not a time zone; "
                "give a name such as America/New_York or an offset such as +07:00"
            )
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise UserError(f"--encoding: {self.encoding!r} is not a text encoding") from None

    @property
    def zone(self) -> tzinfo | None:
        return named_zone(self.timezone) if self.timezone else None


def _check_choice(option: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise UserError(f"{option}: {value!r} is not one of {', '.join(choices)}")
