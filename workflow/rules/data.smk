rule simulate_league:
    output:
        directory(f"{COMPETITION}/simulated"),
    log:
        "logs/{competition}/simulate_league.log",
    priority: SHARED_FIRST
    threads: 1
    resources:
        mem_mb=1500,
        runtime=15,
    params:
        spec=spec_of("simulate_league"),
    run:
        work(params.spec, input, output, log, threads)


def read_after(w):
    """Only a demo's files, and results that follow from scores, come from another rule."""
    competition = plan.competitions[w.competition]
    if competition.origin(w.kind) != w.kind:
        return f"{COMPETITION}/data/{competition.origin(w.kind)}.zip"
    return rules.simulate_league.output if competition.demo else []


rule read:
    input:
        read_after,
    output:
        f"{COMPETITION}/data/{{kind}}.zip",
    log:
        "logs/{competition}/read_{kind}.log",
    # Widest first: once narrower jobs are under way, its cores are seldom all free at once.
    priority: lambda w: SHARED_FIRST + plan.reading_cores(w.competition, w.kind)
    threads: lambda w: plan.reading_cores(w.competition, w.kind)
    resources:
        mem_mb=lambda w, threads: 2000 + 300 * threads,
        runtime=30,
    params:
        spec=spec_of("read"),
    run:
        work(params.spec, input, output, log, threads)
