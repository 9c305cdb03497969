FILES = LAYOUT.of("{study}")


rule gather_tables:
    input:
        FILES.step("gather").settings,
        receipts_of,
    output:
        FILES.runs,
        FILES.curves,
        FILES.step("gather").stamp,
    log:
        LAYOUT.log("{study}/gather"),
    priority: 1
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("gather"),
    shell:
        "{params.step:q} {wildcards.study:q} > {log:q} 2>&1"


rule judge_study:
    input:
        FILES.step("judge").settings,
        FILES.runs,
        FILES.curves,
    output:
        FILES.summary,
        FILES.runs_csv,
        FILES.tests,
        FILES.verdict,
        FILES.step("judge").stamp,
    log:
        LAYOUT.log("{study}/judge"),
    priority: 1
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("judge"),
    shell:
        "{params.step:q} {wildcards.study:q} > {log:q} 2>&1"


rule plot_figure:
    input:
        FILES.plot("{figure}").settings,
        FILES.runs,
        FILES.curves,
        verdict_if_shown,
    output:
        [report(str(path), category="{study}") for path in FILES.drawings(["{figure}"])],
        FILES.plot("{figure}").stamp,
    log:
        LAYOUT.log("{study}/plots/{figure}"),
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("plot"),
    shell:
        "{params.step:q} {wildcards.study:q}/{wildcards.figure:q} > {log:q} 2>&1"


# A rule per study, so that `draw_STUDY` is a target. It waits for the figures, and adds the tables.
for name, study in PLAN.studies.items():

    rule:
        name:
            f"draw_{name}"
        input:
            study.files.step("draw").settings,
            study.files.runs,
            study.files.curves,
            study.files.tests,
            study.files.verdict,
            study.plots,
        output:
            study.files.typeset_tables,
            study.files.step("draw").stamp,
        log:
            LAYOUT.log(f"{name}/draw"),
        localrule: True
        conda:
            "../../envs/overwinter.yaml"
        params:
            step=command("draw"),
            study=name,
        shell:
            "{params.step:q} {params.study:q} > {log:q} 2>&1"

    if not CONFIG.study_files:

        rule:
            name:
                name
            input:
                study.outputs,
                PLAN.pages,
