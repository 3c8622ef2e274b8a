"""`--anonymise`: trials lose their names before any plugin sees them; see docs/privacy.md."""

from gaitplug.privacy.names import REMOVED, Names
from gaitplug.privacy.results import unnamed, without_record
from gaitplug.privacy.trials import Anonymiser
from gaitplug.privacy.words import category, code, is_ordinary

__all__ = ["REMOVED", "Anonymiser", "Names", "category", "code", "is_ordinary", "unnamed", "without_record"]
