import re

import pytest

from examples import physics_fit


def test_the_fit_finds_the_diffusivity_and_the_temperature(capsys):
    physics_fit.main(["--steps", "1000"])
    learnt, true, error = map(float, re.findall(r"\d\.\d+", capsys.readouterr().out))
    assert learnt == pytest.approx(0.1, rel=0.05)
    assert true == 0.1
    assert error < 0.02


@pytest.mark.parametrize("arguments", [["--steps", "0"], ["--diffusivity", "nan"]])
def test_options_out_of_range_are_refused(arguments, capsys):
    with pytest.raises(SystemExit):
        physics_fit.main(arguments)
    assert f"{arguments[0]} must be from" in capsys.readouterr().err
