"""What a policy has learned outlives any edit of its code that keeps its `state_version`."""

import pytest

POLICY = """
from overwinter.memory.policies.lru import Lru

class Mine(Lru):
    def start(self):
        self.count = 0

    def learn(self, task, outcome):
        self.count += 1
        super().learn(task, outcome)
"""


@pytest.mark.parametrize(
    ("old", "new", "goes_on"),
    [
        ("self.count += 1", "self.count = 1 + self.count", True),
        ("    def learn", "    def unused(self): pass\n    def learn", True),
        ("    def start", "    state_version = 2\n    def start", False),
        ("self.count = 0", "self.count = self.total = 0", False),  # its author forgot the version
    ],
)
def test_only_a_new_version_starts_a_policy_again(on_file, tmp_path, old, new, goes_on):
    for name, source in ("before", POLICY), ("after", POLICY.replace(old, new)):
        (tmp_path / f"{name}.py").write_text(source)
    with on_file(policy=f"{tmp_path}/before.py:Mine") as memory:
        for number in range(61):
            memory.recall(f"task {number}")
    policy = on_file(policy=f"{tmp_path}/after.py:Mine")._namespace.replica.index.harness.policy
    assert policy.count == (60 if goes_on else 0)
