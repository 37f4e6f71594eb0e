"""A JUnit XML report: a test suite for each file and scheme, and a test case for each record."""

from collections import defaultdict
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .._base import atomic
from .._base.text import printable
from ..errors import UsageError

_OUR_NAME = "kemflow kat"
_REPORT_HEAD_BYTES = 512


class JUnitFile:
    def __init__(self, path: Path) -> None:
        """Fails at once if the report could not be written."""
        self.properties: dict[str, str] = {}
        self.suite_properties: dict[str, dict[str, str]] = {}
        self._path = path
        self._cases: dict[str, list[Element]] = defaultdict(list)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            atomic.require_writable([path], overwrite=True)
            # In `--junit *.rsp` the shell makes a vector file the report's name.
            if path.exists() and not _is_a_report(path):
                raise UsageError(f"{path} exists and is no JUnit report, so it is left alone")
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None

    def note(self, suite: str, record: str, problem: str, kind: str = "failure") -> None:
        case = Element("testcase", classname=printable(suite), name=printable(record))
        if problem:
            SubElement(case, kind, message=printable(problem)).text = printable(problem)
        self._cases[suite].append(case)

    def note_error(self, message: str) -> None:
        self.note(_OUR_NAME, "the run", message, "error")

    def write(self) -> None:
        root = Element("testsuites", name=_OUR_NAME)
        for name, cases in self._cases.items():
            suite = SubElement(root, "testsuite", name=printable(name))
            properties = SubElement(suite, "properties")
            for key, value in (self.properties | self.suite_properties.get(name, {})).items():
                SubElement(properties, "property", name=key, value=printable(value))
            suite.extend(cases)
        for element in (root, *root):
            for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
                element.set(count, str(sum(1 for _ in element.iter(tag))))
        indent(root)
        data = tostring(root, "utf-8", xml_declaration=True) + b"\n"
        atomic.replace(self._path, data)


def _is_a_report(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_REPORT_HEAD_BYTES)
    return not head or b"<testsuite" in head
