def shared_tables(w):
    """The competition's tables that a paper selects its rows from."""
    data = [f"{COMPETITION}/data/{kind}.zip" for kind in plan.kinds(w.competition, w.paper)]
    return data + [rules.ratings.output.tables] * plan.catalogue[w.paper].uses_ratings


# A checkpoint, so that nothing is refitted when the selected rows come out the same.
checkpoint select:
    input:
        shared_tables,
    output:
        rows=f"{PAPER}/rows.zip",
        left_out=f"{PAPER}/left_out.zip",
    log:
        "logs/{competition}/{paper}/select.log",
    priority: SHARED_FIRST
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        spec=spec_of("select"),
    run:
        work(params.spec, input, output, log, threads)


def rows_and(steps=None):
    """Ask for a paper's rows and the tables of some steps, or of all, once the rows are known."""

    def inputs(w):
        rows = checkpoints.select.get(**w).output.rows
        names = [step.name for step in plan.catalogue[w.paper].steps] if steps is None else steps
        return [rows, *(f"{PAPER}/steps/{name}.zip" for name in names)]

    return inputs


for paper in plan.catalogue.values():
    for step in paper.steps:

        rule:
            name:
                f"{paper.name}_{step.name}".replace("-", "_")
            input:
                rows_and(step.needs),
            output:
                f"{PAPER}/steps/{step.name}.zip",
            log:
                f"logs/{{competition}}/{{paper}}/{step.name}.log",
            wildcard_constraints:
                paper=paper.name,
            priority: 1 + sum(step.name in later.needs for later in paper.steps)
            threads: 1
            resources:
                mem_mb=step.memory_mb + 500,  # Snakemake runs beside the step
                runtime=60,
            params:
                spec=spec_of(step.name),
            run:
                work(params.spec, input, output, log, threads)
