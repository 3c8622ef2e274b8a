"""Each foot strike's crops, with the heel point that stands in each."""

from collections.abc import Iterable

import numpy as np

from gaitplug import body, heel_labels, signals, view
from gaitplug.heel_labels import CROP_PX
from gaitplug.landmarks import Side
from gaitplug.record import plain
from gaitplug.trial import Event, Json
from gaitplug_review.edits import SAME_S
from gaitplug_review.trial_review import TrialReview

FRAMES = 3  # the strike's and the next two


def strikes(review: TrialReview) -> list[Json]:
    from_side = view.from_side(review.shown)
    found = []
    for strike in review.shown.strikes:
        sideways = from_side[np.abs(review.shown.times_s - strike.time_s).argmin()]
        placed = _near(review.shown.details.get("heel_pixels", ()), strike.side, "strike_s", strike.time_s)
        if crops := _crops(review, strike, placed):
            steps = review.analysis.steps if review.analysis else ()
            step = _near(map(vars, steps), strike.side, "time_s", strike.time_s)
            seen_from = placed.get("view", "side" if sideways else "front")
            found.append(vars(strike) | {"view": seen_from, "step": step, "crops": crops})
    return plain(found)


def _crops(review: TrialReview, strike: Event, placed: Json) -> list[Json]:
    trial, times_s = review.shown, review.as_read.times_s
    first = int(np.abs(times_s - strike.time_s).argmin())
    crops = []
    for frame, time_s in enumerate(times_s[first : first + FRAMES], first):
        if window := heel_labels.foot_window(trial, strike.side, time_s):
            corner, far = window.to_frame(np.array([(0, 0), CROP_PX], dtype=float), CROP_PX)
            by_hand = _near(review.corrections.get("heel_points", ()), strike.side, "time_s", time_s)
            landmark = signals.at(body.rearfoot(trial, strike.side), trial.times_s, time_s)
            pixel = np.array((by_hand or placed).get("pixel", landmark))
            pixel = np.where(np.isfinite(pixel), pixel, (corner + far) / 2).clip(corner, far)
            box = [*corner, *(far - corner)]
            crops.append(
                {"frame": frame, "time_s": time_s, "box": box, "pixel": pixel, "by_hand": bool(by_hand)}
            )
    return crops


def _near(items: Iterable[Json], side: Side, key: str, time_s: float) -> Json:
    return next((item for item in items if item["side"] == side and abs(item[key] - time_s) <= SAME_S), {})
