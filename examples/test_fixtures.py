"""Makes each exported fixture a test of your reader. Copy this file, and let `read` call your parser.

fatconf corpus export exported
FATCONF_EXPORT=exported READER='my-reader --json {}' pytest test_fixtures.py
"""

import json
import os
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

EXPORT = Path(os.environ.get("FATCONF_EXPORT", "exported"))
FIXTURES = json.loads((EXPORT / "manifest.json").read_bytes())["fixtures"]

# The items of these lists may come in any order, and pair by this key.
PAIRED_BY = {"kernels": "name", "functions": "name", "parameters": "ordinal", "constant_banks": "bank"}


def read(path: Path) -> Any:
    """Returns a report or any subset of one, or None to refuse the file. Skip a format with `pytest.skip`."""
    command = [word.replace("{}", str(path)) for word in shlex.split(os.environ["READER"])]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, timeout=60, check=False)
    if done.returncode == 2:
        return None
    done.check_returncode()
    return json.loads(done.stdout)


def pairs(expected: Any, found: Any, place: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Yields the place, the expected value and the found one, for each fact that both sides give."""
    field = place.rpartition(".")[2]
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in expected:
            # The codes of limitations are fatconf's own.
            if key in found and key != "limitations":
                yield from pairs(expected[key], found[key], f"{place}.{key}")
    elif isinstance(expected, list) and isinstance(found, list):
        yield f"{place} length", len(expected), len(found)
        by = PAIRED_BY.get(field)
        if by and all(by in item for item in expected + found):
            expected, found = (sorted(items, key=lambda item: str(item[by])) for items in (expected, found))
        for index, (ours, theirs) in enumerate(zip(expected, found)):
            yield from pairs(ours, theirs, f"{place}[{index}]")
    elif field == "target" and isinstance(expected, str) and isinstance(found, str):
        yield place, expected.replace("compute_", "sm_"), found.replace("compute_", "sm_")
    else:
        yield place, expected, found


@pytest.mark.parametrize("fixture", FIXTURES, ids=[fixture["id"] for fixture in FIXTURES])
def test_fixture(fixture: dict[str, Any]) -> None:
    report = read(EXPORT / fixture["file"])
    if fixture["class"] == "unspecified":
        return  # Any answer will do, but a crash has already failed.
    if fixture["class"] == "damaged":
        assert report is None or "partial" in report.get("coverage", {}).values(), "the damage went unnoticed"
        return
    assert report is not None, "a valid file was refused"
    facts = list(pairs(json.loads((EXPORT / fixture["expected"]).read_bytes()), report))
    wrong = [f"{place}: expected {ours!r}, found {theirs!r}" for place, ours, theirs in facts if ours != theirs]
    assert not wrong, "\n".join([*wrong, fixture["about"]])
    assert any(place.startswith(".objects") for place, _, _ in facts), "the report has no fact to compare"
