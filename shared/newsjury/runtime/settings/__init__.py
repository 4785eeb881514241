"""Settings, from NEWSJURY_* variables, then `.env`, then `newsjury.toml`."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from newsjury.errors import UserError, describe
from newsjury.events.roster import Seat
from newsjury.runtime.settings.agents import AgentSettings
from newsjury.runtime.settings.alerts import AlertSettings
from newsjury.runtime.settings.api import ApiSettings
from newsjury.runtime.settings.feeds import FeedSettings
from newsjury.runtime.settings.llm import LlmSettings
from newsjury.runtime.settings.pipeline import PipelineSettings
from newsjury.runtime.settings.security import SecuritySettings
from newsjury.runtime.settings.servers import ServerSettings


class Settings(
    BaseSettings,
    ServerSettings,
    SecuritySettings,
    PipelineSettings,
    AgentSettings,
    ApiSettings,
    AlertSettings,
    FeedSettings,
    LlmSettings,
):
    """docs/configuration.md describes each field."""

    model_config = SettingsConfigDict(
        env_prefix="NEWSJURY_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        env_nested_delimiter="__",
        extra="ignore",
        frozen=True,
    )

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The settings file arrives as keyword arguments, which therefore rank lowest.
        return env_settings, dotenv_settings, init_settings

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.with_time_for_a_model(super().seats)


def load_settings() -> Settings:
    try:
        return Settings(**_settings_file())
    except ValidationError as error:
        raise UserError(f"bad setting: {describe(error)}") from None
    except (SettingsError, UnicodeError) as error:
        raise UserError(f"cannot read the environment or .env: {error}") from None


def _settings_file() -> dict[str, Any]:
    named = os.environ.get("NEWSJURY_CONFIG")
    path = Path(named or "newsjury.toml")
    if not named and not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read {path}: {error}") from None
    for name in values:
        if name not in Settings.model_fields:
            near = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise UserError(f"{path}: there is no setting called {name}{hint}")
    return values
