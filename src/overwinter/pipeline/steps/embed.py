import json
import os
import time

from overwinter.cache.log_tables import tables_for
from overwinter.layout import Layout
from overwinter.models.vectors import drop_if_changed, embedded
from overwinter.pipeline.job_status import JobStatus, time_left, write_status
from overwinter.plugins.component import Component
from overwinter.worlds.embedders import load_embedder
from overwinter.worlds.finding import describe


def run(layout: Layout, name: str) -> None:
    step = layout.preparation("embed", name)
    settings = json.loads(step.settings.read_bytes())
    components = list(map(Component.from_data, settings["parts"]))
    parts = [component.build() for component in components]
    if texts := describe(settings["world"]).texts(*parts):
        started = time.monotonic()

        def report(done: int, to_do: int) -> None:
            left = time_left((time.monotonic() - started) * (to_do - done) / done)
            activity = f"Embedded {done:,} of {to_do:,} new texts of {texts.label}, {left}"
            write_status(step.stamp, JobStatus(activity=activity))

        threads = int(os.environ.get("OMP_NUM_THREADS") or 1)  # Snakemake sets it to the job's
        with tables_for(components, layout.tables):
            embedder, wanted = load_embedder(texts.embedder), texts.read()
        drop_if_changed(embedder, wanted)
        embedded(embedder, wanted, threads, report)
    step.stamp.touch()
