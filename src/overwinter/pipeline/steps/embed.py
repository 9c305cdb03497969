import json
import os

from overwinter.cache.log_tables import tables_for
from overwinter.layout import Layout
from overwinter.models.vectors import drop_if_changed, embedded
from overwinter.pipeline.job_status import Counter
from overwinter.plugins.component import Component
from overwinter.worlds.embedders import load_embedder
from overwinter.worlds.finding import describe


def run(layout: Layout, name: str) -> None:
    step = layout.preparation("embed", name)
    settings = json.loads(step.settings.read_bytes())
    components = list(map(Component.from_data, settings["parts"]))
    parts = [component.build() for component in components]
    if texts := describe(settings["world"]).texts(*parts):
        threads = int(os.environ.get("OMP_NUM_THREADS") or 1)  # Snakemake sets it to the job's
        with tables_for(components, layout.tables):
            embedder, wanted = load_embedder(texts.embedder), texts.read()
        drop_if_changed(embedder, wanted)
        embedded(embedder, wanted, threads, Counter(step.stamp).set)
    step.stamp.touch()
