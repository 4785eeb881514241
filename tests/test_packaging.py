"""An installed newsjury has all that a checkout has."""

from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.support.data import ROOT


def test_the_wheel_holds_every_file_of_the_library_and_the_services():
    """The builder leaves out what `.gitignore` names, which a run from the checkout never shows."""
    included = WheelBuilder(str(ROOT)).recurse_included_files()
    packed = {Path(each.distribution_path) for each in included}
    needed = {
        path.relative_to(folder)
        for folder in (ROOT / "shared", ROOT / "services")
        for path in folder.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert Path("newsjury/reading/weights/manifest.json") in needed
    assert sorted(needed - packed) == []
