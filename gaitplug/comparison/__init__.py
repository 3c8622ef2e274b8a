"""One person's results side by side: visits over time, or the conditions of one session."""

from gaitplug.comparison.columns import Column
from gaitplug.comparison.differences import line_up

__all__ = ["Column", "line_up"]
