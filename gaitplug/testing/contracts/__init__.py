"""Contract tests, one class for each kind of provider. They need pytest.

```python
class TestMyDetector(EventDetectorContract):
    provider = MyDetector()
```

Every provider must have its methods, a name, a summary and valid options, and be picklable. One that is given
a trial must decline or cope with empty, static, 2D, 3D, angle-only, gapped and two-frame trials, leave its
input alone and repeat itself. A stage must change only its own fields, and not depend on the lab's frame.

```text
source        the body is upright, in metres and not mirrored; clock and sides survive; foreign files are not
              recognised; empty, cut-short and foreign content raise `InputError`
angle model   names, conventions and signs; flexion within `tolerance_deg`; NaN in a gap
detector      no missed or false event, within `tolerance_s`; strikes and offs alternate; none in standing
protocol      phases lie in the recording; no event is added or moved
locator       one footfall for a strike; step lengths within `tolerance_m`
curve source  101 finite points, a unit and a convention, for the cycle's own side
index         JSON data, from which alone come measures and a section without NaN; a deviation for each frame
exporter      writes only the path given; an installed source reads the same back
command       has help
backend       an array a frame; nobody in a blank picture; upright pixels; nothing carried to the next video
```

Set `options = {"stiff_below": 50}` on a contract to run with options. Override `examples` if the provider
needs what the synthetic walker lacks, as one that declines every example fails. Set
`sample_is_the_walk = False` if a source's sample is a real recording.
"""

import pytest

pytest.register_assert_rewrite(
    *(f"{__name__}.{name}" for name in ("base", "trials", "stages", "files", "index", "video"))
)

from gaitplug.testing.contracts.base import CommandContract, ProviderContract  # noqa: E402
from gaitplug.testing.contracts.files import ExporterContract, PoseSourceContract  # noqa: E402
from gaitplug.testing.contracts.index import IndexContract, analysis_of  # noqa: E402
from gaitplug.testing.contracts.stages import (  # noqa: E402
    AngleModelContract,
    CurveSourceContract,
    EventDetectorContract,
    FootfallLocatorContract,
    TaskProtocolContract,
)
from gaitplug.testing.contracts.video import PoseBackendContract  # noqa: E402

__all__ = [
    "AngleModelContract",
    "CommandContract",
    "CurveSourceContract",
    "EventDetectorContract",
    "ExporterContract",
    "FootfallLocatorContract",
    "IndexContract",
    "PoseBackendContract",
    "PoseSourceContract",
    "ProviderContract",
    "TaskProtocolContract",
    "analysis_of",
]
