"""What the sections of the settings share."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_settings import NoDecode


def split_names(value: Any) -> Any:
    return re.findall(r"""[^\s,;\[\]"']+""", value) if isinstance(value, str) else value


Port = Annotated[int, Field(ge=0, le=65_535)]
Positive = Annotated[int, Field(gt=0)]
Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(split_names)]
"""A list, or names separated by commas or spaces."""
ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
"""For choices that are spelled in lower case. `TO_UPPER` is for those in capitals."""
TO_UPPER = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)


class Section(BaseModel):
    """Some of the fields of `Settings`, which inherits from every section."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)
