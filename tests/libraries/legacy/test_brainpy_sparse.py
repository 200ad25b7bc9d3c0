import pytest

from .recorded import assert_same, recorded

EXPECTED = recorded("old_brainpy_sparse")


@pytest.fixture(scope="module")
def got(run_program):
    return run_program("old_brainpy_sparse")


@pytest.mark.parametrize("case", EXPECTED)
def test_the_ready_operators_give_what_taichis_kernels_gave(got, case):
    assert_same(got[case], EXPECTED[case])
