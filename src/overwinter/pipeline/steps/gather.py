import json
from dataclasses import replace

from overwinter.layout import Layout
from overwinter.pipeline.job_status import wait_for_stored
from overwinter.pipeline.settings import GatherSettings, JudgeSettings
from overwinter.pipeline.stamps import read_settings, stamp, write_settings
from overwinter.sweep.manifest import hash_of_cells
from overwinter.sweep.tables import write_tables


def run(layout: Layout, study: str) -> None:
    files = layout.of(study)
    step = files.step("gather")
    settings = read_settings(step, GatherSettings)
    manifest, folders = settings.manifest, list(map(tuple, json.loads(files.folders.read_bytes())))
    wait_for_stored(layout)
    keys = write_tables(manifest, folders, layout.store, layout.failures, files.runs, files.curves)
    if keys != manifest.keys:
        # What a cell uses is known only once it has run. The next plan will write these same keys.
        write_settings(step, settings.model_copy(update={"manifest": replace(manifest, keys=keys)}))
        judging = read_settings(files.step("judge"), JudgeSettings)
        about = judging.about | {"cells": hash_of_cells(keys)}
        write_settings(files.step("judge"), judging.model_copy(update={"about": about}))
    stamp(step, [files.runs, files.curves])
