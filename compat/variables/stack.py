"""The variables that some code touched."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from . import values
from .box_types import describe, get_value, is_variable, set_value
from .frames import Frame


class VariableStack(dict[int, Any]):
    """A dict from `id(variable)` to each variable that was touched, in order of first use.

    `eval_shape(..., with_stack=True)` returns one. As a context manager it records what the
    block touches in this thread or task, and every variable has its old value afterwards.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._read: set[int] = set()
        self._written: set[int] = set()
        self._frame: Frame | None = None
        if args and isinstance(args[0], VariableStack):
            self._learn_from(args[0])

    @property
    def reads(self) -> VariableStack:
        """The variables that were read."""
        return self._subset(lambda key, _: key in self._read)

    @property
    def writes(self) -> VariableStack:
        """The variables that were written."""
        return self._subset(lambda key, _: key in self._written)

    def add(self, var: Any) -> None:
        """Add a variable, as neither read nor written."""
        if not is_variable(var):
            raise TypeError(
                f"A VariableStack holds variables, but got {type(var).__name__}. Use "
                "compat.Variable, or register the type with compat.register_variable_type."
            )
        self[id(var)] = var

    def dict_data(self) -> dict[int, Any]:
        """Return the current values, under the stack's keys."""
        return {key: get_value(variable) for key, variable in list(self.items())}

    def list_data(self) -> list[Any]:
        """Return the current values, in the stack's order."""
        return list(self.dict_data().values())

    def assign(self, data: Any, check: bool = True) -> None:
        """Set every variable, or none if the data does not fit.

        Args:
            data: As from `dict_data` or `list_data`.
            check: Refuse a value whose structure, shapes or dtypes differ from the current one's.
        """
        if not isinstance(data, (Mapping, list, tuple)):
            raise TypeError(f"assign takes a dict, list or tuple, but got {type(data).__name__}.")
        if len(data) != len(self):
            raise ValueError(f"assign got {len(data)} values for {len(self)} variables.")
        if isinstance(data, Mapping):
            for key, variable in self.items():
                if key not in data:
                    raise ValueError(f"assign got no value for {describe(variable)}.")
            data = [data[key] for key in self]
        pairs = [
            (variable, get_value(value) if is_variable(value) else value)
            for variable, value in zip(self.values(), data)
        ]
        for variable, value in pairs if check else ():
            old, new = values.signature(get_value(variable)), values.signature(value)
            if old != new:
                raise ValueError(
                    f"{describe(variable)} holds {old}, but assign got {new}. "
                    "Pass check=False if the change is meant."
                )
        for variable, value in pairs:
            set_value(variable, value)

    def subset_by_instance(self, cls: Any) -> VariableStack:
        """Return the variables that are instances of a class, or of any in a tuple."""
        return self._subset(lambda _, variable: isinstance(variable, cls))

    def subset_by_not_instance(self, cls: Any) -> VariableStack:
        """Return the variables that `subset_by_instance` leaves out."""
        return self._subset(lambda _, variable: not isinstance(variable, cls))

    def separate_by_instance(self, cls: Any) -> tuple[VariableStack, VariableStack]:
        """Return the instances of a class, and the others."""
        return self.subset_by_instance(cls), self.subset_by_not_instance(cls)

    def remove_by_id(self, *ids: int, error_when_absent: bool = False) -> None:
        """Remove variables by their keys."""
        absent = [key for key in ids if key not in self]
        if absent and error_when_absent:
            raise KeyError(absent[0])
        for key in ids:
            self.pop(key, None)
        self._read.difference_update(ids)
        self._written.difference_update(ids)

    def copy(self) -> VariableStack:
        """Return another stack of the same variables."""
        return type(self)(self)

    __copy__ = copy

    def __add__(self, other: Mapping[int, Any]) -> VariableStack:
        if not isinstance(other, Mapping):
            return NotImplemented
        joined = self.copy()
        joined.update(other)
        if isinstance(other, VariableStack):
            joined._learn_from(other)
        return joined

    def __enter__(self) -> VariableStack:
        if self._frame is not None:
            raise RuntimeError("This VariableStack is open already. Use a new one for each block.")
        self._frame = Frame(self._record, owns_trace=False).__enter__()
        return self

    def __exit__(self, *exception: Any) -> None:
        frame, self._frame = self._frame, None
        if frame is not None:
            frame.__exit__(*exception)

    def _record(self, variable: Any, is_write: bool) -> None:
        self[id(variable)] = variable
        (self._written if is_write else self._read).add(id(variable))

    def _learn_from(self, other: VariableStack) -> None:
        self._read |= other._read & self.keys()
        self._written |= other._written & self.keys()

    def _subset(self, keep: Callable[[int, Any], bool]) -> VariableStack:
        subset = type(self)((key, item) for key, item in self.items() if keep(key, item))
        subset._learn_from(self)
        return subset
