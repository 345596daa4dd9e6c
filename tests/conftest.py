"""Fixtures: `project` is an empty folder in which a test writes files and runs matgen."""

import pytest

from support.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
