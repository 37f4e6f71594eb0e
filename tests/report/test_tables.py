"""One table in each of its forms."""

import csv
import io
from xml.etree.ElementTree import fromstring

from kemflow.report.tables import Markup, Section, Table

TABLE = Table(
    "Cells",
    ["design", "LUT", "Fmax,\nMHz", "DSP", "problem"],
    [["a<b", 12000, None, 0, "=1+1"], ["1e3", 2.5, None, None, Markup("<i>late</i>")]],
    remarks=1,
)


def test_figures_stand_right_and_text_stays_as_it_is():
    assert TABLE.text().splitlines()[-2:] == [
        "a<b       12,000        -      0  =1+1",
        "1e3          2.5        -      -  <i>late</i>",
    ]


def test_a_section_drops_a_column_of_gaps_and_keeps_one_with_a_zero():
    [table] = Section("Measured", [TABLE]).tables
    assert table.headings == ["design", "LUT", "DSP", "problem"]


def test_a_heading_of_two_lines_stays_above_the_rule_in_latex():
    _, head, body, _ = TABLE.latex().split("\\hline")
    assert ("Fmax," in head, head.count("\\\\"), body.count("\\\\")) == (True, 2, 2)


def test_only_markup_is_html():
    first, second = fromstring(TABLE.html(['id="a"', 'id="b"'])).find("tbody")
    assert [cell.text for cell in first] == ["a<b", "12,000", "-", "0", "=1+1"]
    assert [cell.get("class") for cell in first] == [None, *["figure"] * 3, None]
    assert (second.get("id"), second.find("td/i").text) == ("b", "late")


def test_the_csv_has_plain_numbers_and_no_formula():
    assert list(csv.reader(io.StringIO(TABLE.csv())))[1] == ["a<b", "12000", "", "0", "'=1+1"]
