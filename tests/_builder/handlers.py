"""Untyped handlers as users register them. They are ctypes callbacks, which need no compiler."""

import ctypes
import itertools

import jax
import numpy as np

from compat._dispatch.primitives import Primitive, ShapedArray
from compat.jax.lib import xla_client

CAPSULE_NAME = b"xla._CUSTOM_CALL_TARGET"
_numbers = itertools.count()
_alive = []


def capsule_of(function):
    pointer = ctypes.c_void_p
    callback = ctypes.CFUNCTYPE(None, *[pointer] * function.__code__.co_argcount)(function)
    _alive.append(callback)
    new = ctypes.PYFUNCTYPE(ctypes.py_object, pointer, ctypes.c_char_p, pointer)
    return new(("PyCapsule_New", ctypes.pythonapi))(callback, CAPSULE_NAME, None)


def registered(function, register=None):
    """Return the name under which the function is now a CPU handler."""
    name = f"{function.__name__}_{next(_numbers)}".encode()
    (register or xla_client.register_custom_call_target)(name, capsule_of(function), "cpu")
    return name


def cells(address, count, dtype=np.float32):
    memory = (ctypes.c_char * (count * np.dtype(dtype).itemsize)).from_address(address)
    return np.frombuffer(memory, dtype)


def entry(table, index, count, dtype=np.float32):
    return cells(ctypes.c_void_p.from_address(table + 8 * index).value, count, dtype)


def primitive_giving(*shapes, multiple_results=False):
    """Return a primitive with results of float32, and a function that binds it under jit."""
    primitive = Primitive("old")
    primitive.multiple_results = multiple_results
    avals = [ShapedArray(shape, np.dtype(np.float32)) for shape in shapes]
    primitive.def_abstract_eval(lambda *_, **__: avals if multiple_results else avals[0])
    return primitive, lambda *xs, **params: jax.jit(lambda *xs: primitive.bind(*xs, **params))(*xs)


def shape(*sizes, layout=None, dtype=np.float32):
    layout = tuple(reversed(range(len(sizes)))) if layout is None else layout
    return xla_client.Shape.array_shape(np.dtype(dtype), sizes, layout)
