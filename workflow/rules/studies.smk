FILES = LAYOUT.of("{study}")


rule finish_study:
    """Makes whichever of a study's tables, verdict and figures are not up to date.

    One process does it all, since importing pandas and Matplotlib takes longer than the work. It
    declares only a stamp: Snakemake would delete the fresh outputs too, before the job. The planner
    deletes that stamp if anything is stale.
    """
    input:
        FILES.settings,
        receipts_of,
    output:
        touch(FILES.stamp("finish")),
    log:
        LAYOUT.log("{study}/finish"),
    priority: 1
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("finish"),
        last=last_part,
    shell:
        "{params.step:q} {wildcards.study:q}/{params.last} > {log:q} 2>&1"


# These run nothing. They name what `finish_study` made, for targets, other rules and `--report`.


rule gather_tables:
    input:
        FILES.stamp("finish"),
    output:
        update([FILES.runs, FILES.curves]),


rule judge_study:
    input:
        FILES.stamp("finish"),
    output:
        update([FILES.summary, FILES.runs_csv, FILES.tests, FILES.verdict]),


rule typeset_tables:
    input:
        FILES.stamp("finish"),
    output:
        update(FILES.typeset_tables),


rule plot_figure:
    input:
        FILES.stamp("finish"),
    output:
        [update(report(str(path), category="{study}")) for path in FILES.drawings(["{figure}"])],
