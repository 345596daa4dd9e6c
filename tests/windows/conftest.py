import pytest

from support.windows import Windows


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="everything, in place of a seeded sample")


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    with Windows(tmp_path_factory.mktemp("windows")) as opened:
        yield opened
