# `NAME` runs a study up to the report, and `draw_NAME` up to its figures.
TARGETS = {
    **{f"draw_{name}": (name, []) for name in RUN.study_names},
    **{name: (name, [LAYOUT.report]) for name in RUN.study_names if not RUN.config.study_files},
}

for target, (study, pages) in TARGETS.items():
    if not workflow.is_rule(target):

        rule:
            name:
                target
            input:
                lambda _, study=study: RUN.study(study).outputs,
                pages,
