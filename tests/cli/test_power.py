import pytest
from support import small_study, write_study


@pytest.mark.integration
def test_power_suggests_no_fewer_than_24_generated_seeds_however_clear_the_pilot(folder):
    gate = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}
    write_study(folder.path / "s.yaml", small_study(gates={"clear": gate}))
    said = folder.overwinter("power", "s.yaml", "--pilot-seeds", 6, "--cores", 1)
    assert "clear  24 (more than it has)" in said
