"""A report as JUnit XML: one test case for each law."""

from xml.etree import ElementTree

from ..gate.records import Report
from ..targets.faults import printable
from .text import failure_lines


def as_junit(report: Report, seconds: float) -> bytes:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="regretlib", time=f"{seconds:.3f}")

    def add(name: str) -> ElementTree.Element:
        return ElementTree.SubElement(suite, "testcase", classname="regretlib", name=name)

    for law in report.laws:
        case, reason = add(law.id), printable(law.reason or "")
        if failures := [failure for failure in report.failures if failure.law == law.id]:
            first = failures[0]
            message = f"{first.slot}: {first.message}"
            element = ElementTree.SubElement(case, "failure", message=message, type=first.kind)
            element.text = "\n".join(line for each in failures for line in failure_lines(each))
        elif law.status == "failed":
            ElementTree.SubElement(case, "failure", message=reason)
        elif law.status != "passed":
            prefix = "expected failure: " * (law.status == "xfailed")
            ElementTree.SubElement(case, "skipped", message=prefix + reason)
    if report.error:
        ElementTree.SubElement(add("gate"), "error", message=printable(report.error, 2000))
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
