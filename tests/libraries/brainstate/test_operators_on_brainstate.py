"""The old operator program, unchanged, on the package that it was written for."""

import pytest

from tests.brainpy.old_programs import EXPECTED, results_of, source_of


@pytest.mark.filterwarnings("ignore:register_custom_call_target is deprecated")
def test_the_original_program_gives_the_written_results():
    assert results_of(source_of("event_op")) == EXPECTED["event_op"]
