import json

from overwinter.cache.log_tables import write_tables_of
from overwinter.layout import Layout
from overwinter.plugins.component import Component


def run(layout: Layout, name: str) -> None:
    step = layout.preparation("read", name)
    write_tables_of(Component.from_data(json.loads(step.settings.read_bytes())), layout.tables)
    step.stamp.touch()
