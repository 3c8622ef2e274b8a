"""Many people: from a folder tree or a manifest to entries, and a job for each trial or visit on all cores.

found = cohort.load(path, context)  # .entries, and the .failures and .warnings met in finding them
for outcome in cohort.each_trial(job, found.entries, context, cohort.Workers(jobs=4)):
    outcome.entry.subject, outcome.entry.covariates, outcome.result  # what the job gave, or an InputError
"""

from gaitplug.cohort.finding import LAYOUT, Cohort, load
from gaitplug.cohort.jobs import Outcome, each_own, each_trial, each_visit
from gaitplug.cohort.people import SeveralPeople
from gaitplug.cohort.store import Store, companions, digest, fingerprint
from gaitplug.cohort.workers import TIMEOUT_S, CostAWorker, Workers
from gaitplug.inputs.manifest import Entry, Visit

__all__ = [
    "LAYOUT",
    "TIMEOUT_S",
    "Cohort",
    "CostAWorker",
    "Entry",
    "Outcome",
    "SeveralPeople",
    "Store",
    "Visit",
    "Workers",
    "companions",
    "digest",
    "each_own",
    "each_trial",
    "each_visit",
    "fingerprint",
    "load",
]
