from overwinter.signals.schemas import schema_fingerprint


def test_a_fingerprint_ignores_the_order_of_keys_and_nothing_else():
    fingerprint = schema_fingerprint({"a": [1, 2], "b": {"c": 1, "d": 2}}).tolist()
    assert schema_fingerprint({"b": {"d": 2, "c": 1}, "a": [1, 2]}).tolist() == fingerprint
    assert schema_fingerprint({"a": [2, 1], "b": {"c": 1, "d": 2}}).tolist() != fingerprint
