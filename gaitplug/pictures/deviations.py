"""How far each joint is from normal in each frame, from the first index that can say."""

from collections.abc import Mapping

import numpy as np

from gaitplug.analysis import TrialAnalysis
from gaitplug.record import Record
from gaitplug.trial import Array

Deviations = Mapping[str, Array]  # by joint, in SDs
NORMAL_SD = 1.0


def deviations_of(result: Record, analysis: TrialAnalysis) -> tuple[str, Deviations]:
    """The name of the index, and its deviations for this trial; both are empty if no index has any."""
    own = (found for found in result.data["conditions"] if found["condition"] == analysis.trial.condition)
    indices = next(own, result.data)["indices"]
    for index in result.context.host.indices:
        if index.name not in indices:
            continue
        try:
            found = {
                joint: np.asarray(values, float).reshape(analysis.trial.times_s.shape)
                for joint, values in index.deviations(indices[index.name], analysis).items()
            }
        except Exception:  # noqa: BLE001 - a faulty index costs only its colours
            continue
        if any(np.isfinite(values).any() for values in found.values()):
            return index.name, found
    return "", {}
