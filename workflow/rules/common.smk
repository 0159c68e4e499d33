import json
from pathlib import Path

from matchpaper.pipeline.folder import SETTLED, STAGED, claim
from matchpaper.pipeline.job import Job
from matchpaper.pipeline.launch import launch
from matchpaper.pipeline.plan import open_plan

plan = open_plan(Path(config.get("study", ".")).resolve())
if workflow.is_main_process:
    claim(plan.results)
    plan.digests.save()
    (plan.results / SETTLED).unlink(missing_ok=True)

COMPETITION = f"{STAGED}/{{competition}}"
PAPER = f"{COMPETITION}/{{paper}}"
# Jobs that others wait for go first, so that no core is left idle at the end.
SHARED_FIRST = 40


def spec_of(step):
    """A rule's one param. It is a single string, so that Snakemake sees any change in it."""
    return lambda wildcards: json.dumps(plan.spec(step, dict(wildcards)))


def work(spec, inputs, outputs, log, cores):
    files = [*map(Path, inputs)], [*map(Path, outputs)]
    launch(Job(json.loads(spec), plan.folder, *files, cores), Path(log[0]))


wildcard_constraints:
    competition="[^/]+",
    paper="[^/]+",
