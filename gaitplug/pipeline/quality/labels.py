"""Says so when unknown marker labels have cost angles."""

from gaitplug.context import Context
from gaitplug.landmarks import SIDES
from gaitplug.markers import suggesting
from gaitplug.notes import NoteType
from gaitplug.pipeline.quality import joint_ranges
from gaitplug.trial import Trial

_MAIN_ANGLES = [f"{side}_{angle}" for side in SIDES for angle in joint_ranges.MAIN_ANGLES]
UNKNOWN_LABELS = NoteType("unknown_labels", "warning", "There are no angles{where}. {advice}")


def noting_unknown_labels(trial: Trial, context: Context) -> Trial:
    lost = [name for name in _MAIN_ANGLES if name not in trial.angles and not trial.withheld(name)]
    if not (lost and (advice := suggesting.advice(trial, context))):
        return trial
    joints = ", ".join(name.rpartition("_")[0].replace("_", " ") for name in lost)
    note = UNKNOWN_LABELS(*lost, where=f" of the {joints}" if trial.angles else "", advice=advice)
    return trial.replace(history=(note, *trial.history))  # first, as the summary has room for only a few
