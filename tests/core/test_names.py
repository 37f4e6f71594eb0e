"""A box of the core has one name: in the source, the manual and the profile."""

import re

import pytest

from kemflow.flow import sources
from kemflow.measure import blocks, lines
from support import ROOT

MANUAL = (ROOT / "docs/architecture.md").read_text("utf-8")
SMALL_MANUAL = (ROOT / "docs/small-network.md").read_text("utf-8")
_TASK = re.compile(r"hls::task (\w+)\(\s*(?:\w+::)*(\w+)")


def functions(is_small):
    """Of each task that any knobs can put in a network. A profile shows the task's name."""
    paths = [path for path in lines.hls_files("core") if (path.parent.name == "small") == is_small]
    return dict(found for path in paths for found in _TASK.findall(path.read_text("utf-8")))


def files(manual):
    """By task, from the tables of boxes."""
    rows = re.findall(r"^\| (`.*?`) \| `(\S+\.hpp)` \|", manual, re.MULTILINE)
    return {task: sources.HLS / file for names, file in rows for task in re.findall(r"\w+", names)}


def boxes(manual):
    diagram = manual.partition("```mermaid")[2].partition("```")[0]
    arrows = re.sub(
        r"-- .*? -->|-\. .*? \.->|\w+\(\[\w+\]\)|(subgraph|flowchart).*|\bend\b", " ", diagram
    )
    return set(re.findall(r"\w+", arrows))


FUNCTIONS = functions(is_small=False) | functions(is_small=True)


def test_a_task_is_named_as_its_function():
    others = {t: f for t, f in FUNCTIONS.items() if t != f and not t.endswith(f"_{f}")}
    assert others == {"mac": "multiply_accumulate"}


@pytest.mark.parametrize("is_small", [False, True])
def test_the_manual_gives_every_task_and_its_file(is_small):
    listed = files(SMALL_MANUAL if is_small else MANUAL)
    assert listed.keys() == functions(is_small).keys()
    for task, file in listed.items():
        assert f"void {FUNCTIONS[task]}(" in file.read_text("utf-8"), task


def test_the_diagrams_have_the_boxes_of_the_default_core_and_of_the_small_one():
    table = MANUAL.partition("## Boxes")[2].partition("Other knobs")[0]
    assert boxes(MANUAL) == set(files(table))
    assert boxes(SMALL_MANUAL) == set(files(SMALL_MANUAL))


def test_every_task_is_counted_in_a_block():
    assert [task for task in FUNCTIONS if not blocks.of_hls_instance(f"{task}_task")] == []
