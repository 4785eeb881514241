"""Trains the tone and topic model from a folder of labelled files. It needs no GPU."""

import argparse
import hashlib
import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from newsjury.errors import UserError
from newsjury.reading.model.classifier import SHIPPED
from newsjury.reading.model.files import (
    MANIFEST,
    NETWORK,
    NGRAMS,
    PARTS,
    TOKENIZER,
    Ensemble,
    Manifest,
    checksum,
)
from training.bases import STUDENT_BASE, TEACHER_BASE, Base
from training.calibration import calibrate
from training.checkpoints import Checkpoints
from training.command import parser_for, run
from training.examples import Example, read_examples
from training.export import export
from training.recipe import Recipe
from training.splits import require_each_kind, split, unlike
from training.synthetic import HEADLINES, read_patterns

log = logging.getLogger("training")

NAME = "reader"
_HERE = Path(__file__).parent


def train(recipe: Recipe, validation: Sequence[Example], out: Path) -> None:
    """`out` is left as it was until the whole model is ready."""
    student = recipe.student()
    with tempfile.TemporaryDirectory(dir=out, prefix=".partial-") as name:
        draft = Path(name)
        shutil.copyfile(recipe.student_base.tokenizer, draft / TOKENIZER)
        np.savez_compressed(draft / NGRAMS, **recipe.ngrams()._asdict())
        export(student, recipe.samples(), draft / NETWORK)
        calibration = calibrate(Ensemble(draft), validation, recipe.topics)
        sums = {part: checksum(draft / part) for part in PARTS}
        manifest = Manifest(
            name=NAME, topics=tuple(recipe.topics), calibration=calibration, sha256=sums
        )
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        for part in (*PARTS, MANIFEST):
            (draft / part).replace(out / part)


def fingerprint(data: object, bases: Sequence[Base]) -> str:
    """Changes with the data, a base model or the training code, as checkpoints then must."""
    files = [path for base in bases for path in (base.tokenizer, base.weights)]
    try:
        sums = [checksum(path) for path in (*files, *sorted(_HERE.glob("*.py")))]
    except OSError as error:
        raise UserError(f"{error.filename}: {error.strerror}") from error
    return hashlib.sha256(repr((data, sums)).encode()).hexdigest()[:12]


def _options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = parser_for(__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the shipped model")
    parser.add_argument("--base", type=Path, help=f"a copy of {STUDENT_BASE} (default: download)")
    parser.add_argument("--teacher", type=Path, help=f"the same for {TEACHER_BASE}")
    parser.add_argument(
        "--made-up", type=Path, default=HEADLINES, help="default: training/headlines"
    )
    parser.add_argument(
        "--work", type=Path, default=Path("build/training"), help="where checkpoints are kept"
    )
    parser.add_argument("--threads", type=int, default=1, help="default: 1")
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> None:
    options = _options(arguments)
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.ERROR)
    log.setLevel(logging.INFO)
    torch.set_num_threads(max(1, options.threads))
    torch.set_flush_denormal(True)

    splits = split(read_examples(options.data))
    require_each_kind(splits)
    patterns = read_patterns(options.made_up)
    held_out = [example.text for example in splits.validation + splits.test]
    synthetic = [patterns[i] for i in unlike([pattern.bare for pattern in patterns], held_out)]
    for folder in (options.out, options.work):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot write to {folder}: {error.strerror}") from error
    bases = Base.find(STUDENT_BASE, options.base), Base.find(TEACHER_BASE, options.teacher)
    checkpoints = Checkpoints(options.work / fingerprint((splits.train, synthetic), bases))
    log.info("training on %d texts; checkpoints in %s", len(splits.train), checkpoints.folder)
    train(Recipe(splits.train, synthetic, *bases, checkpoints), splits.validation, options.out)
    log.info("the model is in %s", options.out)


if __name__ == "__main__":
    run(main)
