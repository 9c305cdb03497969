# What cells need first. Each step keeps its product in a cache, and leaves only a receipt here.
FETCH, CHECK = LAYOUT.preparation("fetch", "{job}"), LAYOUT.preparation("check", "{job}")
READ, EMBED = LAYOUT.preparation("read", "{job}"), ANY.preparation("embed", "{job}")


rule fetch_data:
    """On the submit host, since nodes often have no network."""
    input:
        FETCH.settings,
    output:
        FETCH.stamp,
    log:
        LAYOUT.log("fetch/{job}"),
    priority: 2
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("fetch"),
    shell:
        "{params.step:q} {wildcards.job} > {log:q} 2>&1"


rule read_logs:
    """For data sets that were absent. The planner has read every other log."""
    input:
        READ.settings,
        prepared_for,
    output:
        READ.stamp,
    log:
        LAYOUT.log("read/{job}"),
    priority: 2
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("read"),
    shell:
        "{params.step:q} {wildcards.job} > {log:q} 2>&1"


rule check_study:
    input:
        CHECK.settings,
        prepared_for,
    output:
        CHECK.stamp,
    log:
        LAYOUT.log("check/{job}"),
    localrule: True
    conda:
        "../../envs/overwinter.yaml"
    params:
        step=command("check"),
    shell:
        "{params.step:q} {wildcards.job} > {log:q} 2>&1"


rule embed_texts:
    input:
        EMBED.settings,
        prepared_for,
    output:
        EMBED.stamp,
    log:
        ANY.log("embed/{job}"),
    priority: 2
    conda:
        "../../envs/overwinter.yaml"
    threads: threads_to_embed
    resources:
        runtime=120,
        mem_mb=4000,
    params:
        step=command("embed"),
    shell:
        "{params.step:q} {wildcards.job} > {log:q} 2>&1"
