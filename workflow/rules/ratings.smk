rule ratings:
    input:
        f"{COMPETITION}/data/results.zip",
    output:
        tables=f"{COMPETITION}/ratings.zip",
        model=f"{COMPETITION}/ratings.json",
    log:
        "logs/{competition}/ratings.log",
    priority: SHARED_FIRST
    threads: 1
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        spec=spec_of("ratings"),
    run:
        work(params.spec, input, output, log, threads)


rule live_model:
    input:
        lambda w: [
            f"{COMPETITION}/data/{kind}.zip" for kind in plan.kinds(w.competition, "in-running")
        ],
        rules.ratings.output.tables,
    output:
        f"{COMPETITION}/live.json",
    log:
        "logs/{competition}/live_model.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        spec=spec_of("live_model"),
    run:
        work(params.spec, input, output, log, threads)
