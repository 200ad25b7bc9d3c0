# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from jax.numpy.fft import fftfreq as fftfreq
from jax.numpy.fft import rfftfreq as rfftfreq
from jax.numpy.fft import *
