"""A study that is too large is refused before it can take the machine's time or memory."""

import subprocess
import sys

import pytest
from support import write_study

GRID = "world: cycle\ngrid:\n  policy: lru\n  schedule: cyclic\n  budget: 4800\n"
AXES = "".join(f"  world.p{n}: {list(range(100))}\n" for n in range(50))
TOO_LARGE = {
    "seeds": (f"{GRID}  seed: 1e12", "2000000"),
    "axes": (f"{GRID}  seed: 2000000\n{AXES}", "the limit is 2,000,000"),
    "lists": (
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30)),
        "expands to more than",
    ),
    "merges": (
        "a0: &a0 {x: 1}\n"
        + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(30)),
        "expands to more than",
    ),
    "itself": ("a: &a [*a]", "holds itself"),
}
# Its own CPU time is capped, so a busy machine cannot fail the test.
LOAD = """
import resource, sys
from pathlib import Path
from overwinter.errors import OverwinterError
from overwinter.study.study import load_study
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
try:
    load_study(Path(sys.argv[1]))
except OverwinterError as error:
    print(error)
status = Path("/proc/self/status").read_text()
print(status.partition("VmHWM:")[2].split()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak of memory from /proc")
@pytest.mark.parametrize("case", TOO_LARGE)
def test_it_is_refused_at_once_and_in_little_memory(tmp_path, case):
    text, words = TOO_LARGE[case]
    command = [sys.executable, "-c", LOAD, write_study(tmp_path / "huge.yaml", text)]
    message, kilobytes = subprocess.check_output(command, text=True).splitlines()
    assert words in message
    assert int(kilobytes) < 300_000
