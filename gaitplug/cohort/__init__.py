"""Many people: from a folder tree or a manifest to entries, and a job for each trial or visit on all cores.

```python
found = cohort.load(path, context)  # .entries, and the .failures and .warnings met in finding them
for outcome in cohort.each_trial(job, found.entries, context, cohort.Workers(jobs=4)):
    outcome.entry.subject, outcome.entry.covariates, outcome.result  # what the job gave, or an InputError
```
"""

from gaitplug.cohort.finding import LAYOUT, Cohort, load
from gaitplug.cohort.jobs import Outcome, each_trial, each_visit, each_visit_with
from gaitplug.cohort.people import SeveralPeople
from gaitplug.cohort.store import Store, digest, fingerprint, sidecars
from gaitplug.cohort.workers import TIMEOUT_S, WorkerFailure, Workers
from gaitplug.inputs.manifest import Entry, Visit

__all__ = [
    "LAYOUT",
    "TIMEOUT_S",
    "Cohort",
    "Entry",
    "Outcome",
    "SeveralPeople",
    "Store",
    "Visit",
    "WorkerFailure",
    "Workers",
    "digest",
    "each_trial",
    "each_visit",
    "each_visit_with",
    "fingerprint",
    "load",
    "sidecars",
]
