"""Trains the tone and topic model from a folder of labelled files. It needs no GPU."""

import hashlib
import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download

from newsjury.errors import UserError
from newsjury.reading.model import SHIPPED
from newsjury.reading.model_files import (
    CAREFUL,
    FAST,
    MANIFEST,
    NGRAMS,
    PARTS,
    TOKENIZER,
    Manifest,
    Members,
    checksum,
)
from newsjury.reading.model_inputs import Vocabulary
from training.batches import Batcher
from training.calibration import calibrate
from training.checkpoints import Checkpoints
from training.command import parser_for, run
from training.examples import Example, read_examples
from training.export import export
from training.recipe import Recipe
from training.splits import Splits, require_each_kind, split

log = logging.getLogger("training")

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
NAME = "reader"
_HERE = Path(__file__).parent


def train(splits: Splits, base: Path, checkpoints: Checkpoints, out: Path) -> None:
    """`out` is left as it was until the whole model is ready."""
    topics = sorted({example.topic for example in splits.train if example.topic})
    batcher = Batcher(Vocabulary(base / TOKENIZER), topics)
    recipe = Recipe(splits.train, base / "model.safetensors", batcher, checkpoints)
    with tempfile.TemporaryDirectory(dir=out, prefix=".partial-") as name:
        draft = Path(name)
        shutil.copyfile(base / TOKENIZER, draft / TOKENIZER)
        recipe.ngrams().save(draft / NGRAMS)
        # Its heads stay exact, or the targets named would sway each other's first opinions.
        export(recipe.fast(), draft / FAST, ["Gather", "LSTM"])
        export(recipe.careful(), draft / CAREFUL, ["Gather", "MatMul"])
        cascades = calibrate(Members(draft), splits.validation, topics)
        sums = {part: checksum(draft / part) for part in PARTS}
        fields = {"name": NAME, "topics": topics, "sha256": sums, **cascades}
        manifest = Manifest.model_validate(fields).model_dump_json(indent=2)
        (draft / MANIFEST).write_text(manifest + "\n", encoding="utf-8")
        for part in (*PARTS, MANIFEST):
            (draft / part).replace(out / part)


def download_base() -> Path:
    try:
        paths = [hf_hub_download(BASE_MODEL, name) for name in (TOKENIZER, "model.safetensors")]
    except OSError as error:
        raise UserError(f"Cannot download {BASE_MODEL}; give --base its folder: {error}") from error
    return Path(paths[0]).parent


def fingerprint(examples: Sequence[Example], base: Path) -> str:
    """Changes with the data, the base model or the training code, as checkpoints then must."""
    try:
        files = [base / TOKENIZER, base / "model.safetensors", *sorted(_HERE.glob("*.py"))]
        sums = [checksum(path) for path in files]
    except OSError as error:
        raise UserError(f"{error.filename}: {error.strerror}") from error
    return hashlib.sha256(repr((examples, sums)).encode()).hexdigest()[:12]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="default: the shipped model")
    parser.add_argument("--base", type=Path, help=f"a copy of {BASE_MODEL} (default: download)")
    parser.add_argument(
        "--work", type=Path, default=Path("build/training"), help="where checkpoints are kept"
    )
    parser.add_argument("--threads", type=int, default=1, help="default: 1")
    options = parser.parse_args(arguments)
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.ERROR)
    log.setLevel(logging.INFO)
    torch.set_num_threads(max(1, options.threads))
    torch.set_flush_denormal(True)

    splits = split(read_examples(options.data))
    require_each_kind(splits)
    for folder in (options.out, options.work):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot write to {folder}: {error.strerror}") from error
    base = options.base or download_base()
    checkpoints = Checkpoints(options.work / fingerprint(splits.train, base))
    log.info("training on %d texts; checkpoints in %s", len(splits.train), checkpoints.folder)
    train(splits, base, checkpoints, options.out)
    log.info("the model is in %s", options.out)


if __name__ == "__main__":
    run(main)
