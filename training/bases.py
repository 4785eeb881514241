"""The pretrained models that training starts from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from huggingface_hub import hf_hub_download

from newsjury.errors import UserError

STUDENT_BASE = "sentence-transformers/all-MiniLM-L6-v2"
TEACHER_BASE = "distilbert/distilroberta-base"

_TOKENIZER, _WEIGHTS = "tokenizer.json", "model.safetensors"


@dataclass(frozen=True)
class Base:
    tokenizer: Path
    weights: Path

    @classmethod
    def find(cls, name: str, copy: Path | None) -> Self:
        """The files in the folder `copy`, or else those of the model `name`, downloaded."""
        if copy:
            return cls(copy / _TOKENIZER, copy / _WEIGHTS)
        try:
            return cls(*(Path(hf_hub_download(name, file)) for file in (_TOKENIZER, _WEIGHTS)))
        except OSError as error:
            raise UserError(f"Cannot download {name}; --help shows how to name a copy") from error
