"""One person: from inputs to a `Result`, and from results to a `Comparison`."""

from gaitplug.session.analysing import Session, analyze
from gaitplug.session.comparison import Comparison
from gaitplug.session.result import TABLES, Result
from gaitplug.session.visits import compare

__all__ = ["TABLES", "Comparison", "Result", "Session", "analyze", "compare"]
