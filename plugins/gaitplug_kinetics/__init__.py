"""Ground reaction forces, the file's joint moments and powers, and EMG envelopes, over the gait cycle."""

from collections.abc import Sequence

from gaitplug import hookimpl
from gaitplug.analysis import Cycle
from gaitplug.context import Context
from gaitplug.options import MASS
from gaitplug.providers import CurveSource
from gaitplug.trial import Signal, Trial


class Kinetics(CurveSource):
    name = "kinetics"
    summary = "ground reaction forces, joint moments and powers, and EMG envelopes"

    def lacks(self, trial: Trial, context: Context) -> str | None:
        if trial.plates or trial.kinetics or trial.analog or trial.details.flat_channels:
            return None
        return "needs force plates or EMG"

    def curves(
        self, trial: Trial, cycles: Sequence[Cycle], context: Context
    ) -> tuple[Trial, list[dict[str, Signal]]]:
        from gaitplug_kinetics import contacts, emg, forces, mass, moments

        if not cycles:
            return trial, []
        clean = contacts.clean_contacts(trial, context)
        trial, stances = contacts.of_cycles(trial, cycles, clean)
        mass_kg = None
        if stances:
            trial, mass_kg = mass.body_mass_kg(trial, context[MASS], stances, clean)
        trial, at_joints = moments.curves(trial, stances)
        trial, at_ground = forces.curves(trial, stances, mass_kg)
        trial, of_muscles = emg.curves(trial, cycles)
        return trial, [at_joints.get(c, {}) | at_ground.get(c, {}) | of_muscles.get(c, {}) for c in cycles]


@hookimpl
def gaitplug_curve_sources() -> list[CurveSource]:
    return [Kinetics()]
