# Written by `./dev names`.
# mypy: ignore-errors
# ruff: noqa
# fmt: off
from .._mirror.adapters.ancient import StepTraceContext as StepTraceContext
from .._mirror.adapters.ancient import TraceContext as TraceContext
from .._mirror.adapters.ancient import trace_function as trace_function
from jax.profiler import *
