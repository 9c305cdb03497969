rule publish_pages:
    input:
        LAYOUT.publish.settings,
        [study.outputs for study in PLAN.studies.values()],
    output:
        PLAN.pages,
    log:
        LAYOUT.log("publish"),
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("publish"),
    shell:
        "{params.step:q} all > {log:q} 2>&1"
