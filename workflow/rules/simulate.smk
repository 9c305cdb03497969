rule simulate_cells:
    """Cells go straight to the store: Snakemake deletes the declared outputs of a failed job."""
    input:
        LAYOUT.job("{job}"),
    output:
        LAYOUT.receipt("{job}"),
    log:
        LAYOUT.log("{job}"),
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=step_command("simulate", LAYOUT),
    shell:
        "{params.step:q} {wildcards.job} > {log:q} 2>&1"
