rule publish_pages:
    input:
        LAYOUT.publish.settings,
        study_outputs,
    output:
        LAYOUT.report,
        LAYOUT.publish.stamp,
    log:
        LAYOUT.log("publish"),
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("publish"),
    shell:
        "{params.step:q} all > {log:q} 2>&1"
