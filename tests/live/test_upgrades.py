"""What a policy has learned outlives an edit that leaves its code the same."""

import pytest

POLICY = '''
from overwinter.memory.policies.lru import Lru

class Mine(Lru):
    """Mine."""
    def start(self):
        self.count = 0
'''


@pytest.mark.parametrize(
    ("old", "new", "goes_on"),
    [
        ('"""Mine."""', '"""Yours."""  # and a comment\n', True),
        ('"""Mine."""', "", True),
        ("= 0", "= (\n0\n)", True),
        ("= 0", "= 1", False),
        ("= 0", "= None", False),
        ("count", "total", False),
    ],
)
def test_only_an_edit_of_its_code_starts_a_policy_again(on_file, tmp_path, old, new, goes_on):
    for name, source in ("before", POLICY), ("after", POLICY.replace(old, new)):
        (tmp_path / f"{name}.py").write_text(source)
    recall = on_file(policy=f"{tmp_path}/before.py:Mine").recall("card declined")
    assert on_file(policy=f"{tmp_path}/after.py:Mine").report(recall, success=True) == goes_on
