import json

import pytest

from overwinter.worlds.questions.schedules.log import Log


@pytest.fixture
def log_of(tmp_path):
    def write(rows, name="log", **options):
        path = tmp_path / f"{name}.jsonl"
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return Log(path, **options)

    return write
