from overwinter.pipeline.layout import Layout
from overwinter.pipeline.stamps import read_settings, stamp
from overwinter.sweep.manifest import Manifest
from overwinter.sweep.tables import write_tables


def run(layout: Layout, study: str) -> None:
    files = layout.of(study)
    step = files.step("gather")
    manifest = Manifest(**read_settings(step))
    write_tables(manifest, layout.store, layout.failures, files.runs, files.curves)
    stamp(step, [files.runs, files.curves])
