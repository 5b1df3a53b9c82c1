import pytest
from mpmath import mp


@pytest.fixture(autouse=True)
def working_precision():
    with mp.workdps(45):
        yield
        assert mp.dps == 45
