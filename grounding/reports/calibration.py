"""A plot of answers found against unanswerable questions served."""

from importlib.resources import files

from jinja2 import Template

from grounding.retrieval.calibration import CalibrationReport


def calibration_plot(report: CalibrationReport) -> str:
    source = (files("grounding.reports") / "calibration.svg").read_text("utf-8")
    return str(Template(source, autoescape=True).render(report=report))
