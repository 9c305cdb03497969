# `snakemake --cores N` starts here. The rules are in workflow/, where Snakemake's catalog looks.


include: "workflow/Snakefile"


rule default_studies:
    default_target: True
    input:
        all_outputs,


rule unknown_study:
    """Answers a misspelt target with the nearest name."""
    input:
        lambda wildcards: RUN.refuse(wildcards.name),
    output:
        "{name,[^/.]+}",
