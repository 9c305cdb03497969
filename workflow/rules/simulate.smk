rule simulate_cells:
    """Cells go straight to the store: Snakemake deletes the declared outputs of a failed job."""
    input:
        ANY.job("{job}"),
        prepared_for,
    output:
        ANY.receipt("{job}"),
    log:
        ANY.log("{job}"),
    conda:
        "../../envs/overwinter.yaml"
    resources:
        runtime=minutes_for,
        mem_mb=memory_for,
    params:
        step=command("simulate"),
    shell:
        "{params.step:q} {wildcards.job} > {log:q} 2>&1"
