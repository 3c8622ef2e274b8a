"""Gives trials their condition from the `condition` option, which wins over what their files say."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from gaitplug.errors import OptionError
from gaitplug.notes import NoteType
from gaitplug.trial import Trial

__all__ = ["CONDITION_STATED", "assign", "names"]

K = TypeVar("K")
# The file itself names the trial's condition.
CONDITION_STATED = NoteType("condition_stated", "inferred", "The condition, {condition}, is from {origin}.")


def assign(trials: Mapping[K, Trial], rules: Sequence[str]) -> dict[K, Trial]:
    """The trials with their conditions, in the order of the rules. A rule is NAME or NAME=TEXT."""
    parsed = [
        (name.strip(), text.strip().casefold()) for name, _, text in (rule.partition("=") for rule in rules)
    ]
    if sum(not text for _, text in parsed) > 1 or not all(name for name, _ in parsed):
        raise OptionError(
            "Say which trials have each condition, as in --condition braced=afo --condition barefoot."
        )
    walks = [trial for trial in trials.values() if not trial.is_static]
    for name, text in parsed:
        if walks and not any(text in _place(trial) for trial in walks):
            raise OptionError(
                f"--condition {name}={text} matches none of {', '.join(t.name for t in walks)}."
            )
    rest = next((name for name, text in parsed if not text), None)
    named = {}
    for key, trial in trials.items():
        matches = {name for name, text in parsed if text and text in _place(trial)}
        if len(matches) > 1 and not trial.is_static:
            raise OptionError(f"{trial.name} matches the conditions {' and '.join(sorted(matches))}.")
        named[key] = trial.replace(condition=min(matches, default=rest or trial.condition))
    order: dict[str | None, int] = {name: number for number, (name, _) in enumerate(parsed)}
    return dict(sorted(named.items(), key=lambda item: order.get(item[1].condition, len(order))))


def names(rules: Sequence[str]) -> list[str]:
    """The condition that each rule gives."""
    return [rule.partition("=")[0].strip() for rule in rules]


def _place(trial: Trial) -> str:
    return f"{trial.file.parent.name if trial.file else ''}/{trial.name}".casefold()
