"""Mutable boxes, and the record of which ones some code touches."""

from .box_types import get_value, is_variable, set_value  # noqa: F401
from .registration import register_variable_type
from .stack import VariableStack
from .variable import Variable

__all__ = ["Variable", "VariableStack", "register_variable_type"]
