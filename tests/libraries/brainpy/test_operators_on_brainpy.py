"""The old operator programs, unchanged, on the package that they were written for."""

import pytest

from tests.brainpy.old_programs import EXPECTED, results_of, source_of

pytestmark = pytest.mark.filterwarnings(
    "ignore:invalid escape sequence",
    "ignore::DeprecationWarning:brainpy",
    "ignore:jax.interpreters.xla.backend_specific_translations is deprecated",
)


@pytest.mark.parametrize("name", ["by_numba", "xla_custom_op", "builder_rule"])
def test_the_original_program_gives_the_written_results(name):
    assert results_of(source_of(name)) == EXPECTED[name]
