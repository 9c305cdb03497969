import os

import pytest
from hypothesis import settings

# Tests run side by side, and the arrays are too small to gain from threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def folder(tmp_path):
    from support import Folder

    return Folder(tmp_path)
