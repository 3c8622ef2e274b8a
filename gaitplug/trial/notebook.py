"""How a trial shows itself in a notebook."""

from html import escape

from gaitplug.landmarks import LANDMARKS, SIDES
from gaitplug.trial import Trial

CELL = "text-align: left; vertical-align: top; padding: 2px 10px; overflow-wrap: anywhere"


def trial_html(trial: Trial) -> str:
    rows = "".join(
        f'<tr><th style="{CELL}; white-space: nowrap">{label}</th><td style="{CELL}">{escape(text)}</td></tr>'
        for label, text in _facts(trial)
        if text
    )
    # The classes keep MathJax from reading dollar signs in a name as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{rows}</table></div>'


def _facts(trial: Trial) -> list[tuple[str, str]]:
    landmarks = [name for name in trial.points if name in LANDMARKS]
    points = f"{len(trial.points)} in the {trial.space} ({trial.unit}), with {len(landmarks)} landmarks"
    rate = f" at {trial.rate_hz:.4g} Hz" if len(trial.times_s) > 1 else ""
    conventions = ", ".join(sorted({angle.convention for angle in trial.angles.values()}))
    strikes = " and ".join(f"{len(trial.event_times_s(side, 'foot_strike'))} {side}" for side in SIDES)
    return [
        ("Static trial" if trial.is_static else "Trial", trial.name),
        ("Source", trial.source),
        ("Subject", trial.subject.id or ""),
        ("Frames", f"{len(trial.times_s)}{rate}, from {trial.times_s[0]:.2f} to {trial.times_s[-1]:.2f} s"),
        ("Points", points if trial.points else "none"),
        ("Angles", f"{len(trial.angles)} ({conventions})" if trial.angles else "none"),
        ("Events", f"{len(trial.events)}, with {strikes} foot strikes" if trial.events else "none"),
        ("Force plates", str(len(trial.plates) or "")),
        *((note.kind.replace("_", " ").capitalize(), note.text) for note in trial.history),
    ]
