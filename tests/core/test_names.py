"""A box of the core has one name: in the source, the manual and the profile."""

import re

from kemflow.flow import sources
from kemflow.measure import blocks, lines
from support import ROOT

MANUAL = (ROOT / "docs/architecture.md").read_text("utf-8")
_TASK = re.compile(r"hls::task (\w+)\(\s*(?:\w+::)*(\w+)")
# The function of each task that any knobs can put in the core. A profile shows the task's name.
FUNCTIONS = {
    task: function
    for path in lines.hls_files("core")
    for task, function in _TASK.findall(path.read_text("utf-8"))
}
# The two tables of boxes.
FILES = {
    task: sources.HLS / file
    for names, file in re.findall(r"^\| (`.*?`) \| `(\S+\.hpp)` \|", MANUAL, re.MULTILINE)
    for task in re.findall(r"\w+", names)
}


def test_a_task_is_named_as_its_function():
    others = {t: f for t, f in FUNCTIONS.items() if t != f and not t.endswith(f"_{f}")}
    assert others == {"mac": "multiply_accumulate"}


def test_the_manual_gives_every_task_and_its_file():
    assert FILES.keys() == FUNCTIONS.keys()
    for task, file in FILES.items():
        assert f"void {FUNCTIONS[task]}(" in file.read_text("utf-8"), task


def test_the_diagram_has_the_boxes_of_the_default_core():
    diagram = MANUAL.partition("```mermaid")[2].partition("```")[0]
    table = MANUAL.partition("## Boxes")[2].partition("Other knobs")[0]
    arrows = re.sub(
        r"-- .*? -->|-\. .*? \.->|\w+\(\[\w+\]\)|(subgraph|flowchart).*|\bend\b", " ", diagram
    )
    assert set(re.findall(r"\w+", arrows)) == {task for task in FILES if f"`{task}`" in table}


def test_every_task_is_counted_in_a_block():
    assert [task for task in FUNCTIONS if not blocks.of_hls_instance(f"{task}_task")] == []
