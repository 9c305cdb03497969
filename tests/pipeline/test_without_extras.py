"""Without the `models` extra, a study that needs it says so, and the others do not notice."""

import subprocess
import sys

from support import shipped_studies

from overwinter.models.extra import MODULES

_PLAN = f"""
import sys
sys.modules.update(dict.fromkeys({MODULES}))
from pathlib import Path
from overwinter.errors import OverwinterError
from overwinter.sweep.study_cells import cells_of
from overwinter.pipeline.preparation import check_extra
from overwinter.study.study import load_study
from overwinter.sweep.simulator import Simulator

for name in sys.argv[1:]:
    study = load_study(Path(name))
    try:
        check_extra(study)
        print(study.name, "ran", len(Simulator()(next(iter(cells_of(study)))).metrics) > 0)
    except OverwinterError as error:
        print(error)
"""


def test_only_the_studies_that_need_the_extra_ask_for_it():
    names = ["dissociation", "plateau_gate", "quirks"]
    paths = [shipped_studies()[name] for name in names]
    said = subprocess.check_output([sys.executable, "-c", _PLAN, *paths], text=True).splitlines()
    assert said[:2] == ["dissociation ran True", "plateau_gate ran True"]
    assert "quirks.yaml: this needs onnx, onnxruntime, openai, tokenizers" in said[2]
    assert 'pip install ".[models]"' in said[2]
