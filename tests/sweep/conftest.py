"""Fixtures for the tests of sweeps."""

import pytest
from sweep.project import Project, forget_package


@pytest.fixture
def project(faulty):
    yield Project(faulty)
    forget_package()
