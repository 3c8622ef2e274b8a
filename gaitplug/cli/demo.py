from pathlib import Path

import click

from gaitplug.cli import analyze, support
from gaitplug.options import ANONYMISE
from gaitplug.session import Session
from gaitplug.system import files
from gaitplug.trial import Subject, Trial

SPEEDS_MPS = (1.12, 1.18, 1.15)
NOISE_M = 0.0004


@support.flags([ANONYMISE])
@click.command("demo")
@support.output_flag
def command(output: Path | None, anonymise: bool | None) -> None:
    """Analyse a synthetic walker with a stiff right knee. Its C3D files are written beside the report."""
    context = support.create_context({ANONYMISE.name: anonymise})
    folder = output or support.new_folder("demo")
    trials = _trials(None if anonymise else "Synthetic walker")
    with files.staged(folder) as scratch:
        for trial in trials:
            context.host.exporters["c3d"].write(trial, scratch / f"{trial.name}.c3d", context)
    analyze.finish(Session(context).run([folder / f"{trial.name}.c3d" for trial in trials]), folder)


def _trials(person: str | None = None) -> list[Trial]:
    """Markers alone, as a lab has them before any modelling or labelling."""
    from gaitplug.testing import Limp, synthetic_static, synthetic_walk

    limp = Limp("right", step_pct=6, stance_pct=3, knee_deg=25)
    walks = [
        synthetic_walk(
            speed_mps=speed_mps, heading_deg=180 * seed, limp=limp, variation=0.02, noise_m=NOISE_M, seed=seed
        )
        for seed, speed_mps in enumerate(SPEEDS_MPS)
    ]
    named = {f"demo_walk{number}": walk for number, walk in enumerate(walks, 1)}
    named["demo_static"] = synthetic_static(noise_m=NOISE_M)
    return [
        Trial(
            name,
            trial.times_s,
            {landmark: trial.points[landmark] for landmark in trial.labels},
            labels=trial.labels,
            subject=Subject(person, trial.subject.height_m, measures=trial.subject.measures),
        )
        for name, trial in named.items()
    ]
