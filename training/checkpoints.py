"""Keeps the result of each stage of training, so that an interrupted run carries on."""

import logging
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar, cast
from zlib import crc32

import torch

log = logging.getLogger(__name__)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Checkpoints:
    folder: Path

    def stage(self, name: str, work: Callable[[random.Random], Result]) -> Result:
        """The kept result, or else that of `work`. Each stage is seeded by its name alone."""
        path = self.folder / f"{name}.pt"
        if path.exists():
            log.info("%s: kept from an earlier run", name)
            return cast(Result, torch.load(path, weights_only=False))
        log.info("%s: started", name)
        started, seed = time.process_time(), crc32(name.encode())
        torch.manual_seed(seed)
        result = work(random.Random(seed))
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        torch.save(result, partial)
        partial.replace(path)
        log.info("%s: took %.0f s of CPU", name, time.process_time() - started)
        return result
