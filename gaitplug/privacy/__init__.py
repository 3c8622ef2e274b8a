"""`--anonymise`: trials lose their names before any plugin sees them; see docs/privacy.md."""

from gaitplug.privacy.names import Names
from gaitplug.privacy.results import unnamed
from gaitplug.privacy.words import category, code, is_ordinary

__all__ = ["Names", "category", "code", "is_ordinary", "unnamed"]
