"""The hook that routes a box type's stored value through the frames."""

from __future__ import annotations

import functools
import inspect
import threading
import types
from typing import Any, TypeVar

from .._dispatch.replay import is_replaying
from .box_types import ATTRIBUTES, attribute_of, is_variable
from .frames import current_frame
from .fresh_traces import fresh_traces
from .late_rules import check_read

Box = TypeVar("Box", bound=type)

_ABSENT = object()
_lock = threading.RLock()
_lifted: set[tuple[type, str]] = set()


class _Tracked:
    """Takes the place of the attribute in which a box stores its value."""

    def __init__(self, name: str, original: Any) -> None:
        self._name = name
        # A slot or another copy's descriptor. Otherwise it is the class's default, if any.
        self._inner = original if hasattr(original, "__set__") else None
        self._default = original

    def load(self, box: Any) -> Any:
        if self._inner is not None:
            return self._inner.__get__(box, type(box))
        try:
            return vars(box)[self._name]
        except KeyError:
            if self._default is not _ABSENT:
                return self._default
            raise AttributeError(
                f"{type(box).__name__!r} object has no attribute {self._name!r}"
            ) from None

    def store(self, box: Any, value: Any) -> None:
        if self._inner is not None:
            self._inner.__set__(box, value)
        else:
            vars(box)[self._name] = value

    def is_set(self, box: Any) -> bool:
        if self._inner is None:
            return self._name in vars(box)
        try:
            self.load(box)
        except AttributeError:
            return False
        return True

    def __get__(self, box: Any, owner: type | None = None) -> Any:
        if box is None:
            return self
        stored = self.load(box)
        if is_replaying():
            check_read(box)
        # A box that holds a box is a view of it, and the one that it holds is the variable.
        if fresh_traces.frames and not is_variable(stored):
            fresh_traces.note_touch()
            frame = current_frame()
            if frame is not None:
                return frame.read(box, self)
        return stored

    def __set__(self, box: Any, value: Any) -> None:
        if fresh_traces.frames and not is_variable(value):
            fresh_traces.note_touch()
            frame = current_frame()
            if frame is not None:
                frame.write(box, self, value)
                return
        self.store(box, value)

    def __delete__(self, box: Any) -> None:
        if self._inner is not None:
            self._inner.__delete__(box)
        else:
            self.load(box)
            vars(box).pop(self._name, None)


def _ours(descriptor: Any) -> _Tracked | None:
    # Another copy of this package may have wrapped ours.
    while descriptor is not None and not isinstance(descriptor, _Tracked):
        descriptor = descriptor._inner if _is_tracked(descriptor) else None
    return descriptor


def _is_tracked(descriptor: Any) -> bool:
    return type(descriptor).__name__ == _Tracked.__name__


def _track(cls: type, attribute: str) -> _Tracked:
    with _lock:
        found = inspect.getattr_static(cls, attribute, _ABSENT)
        ours = _ours(found)
        if ours is not None:
            return ours
        tracked = _Tracked(attribute, found)
        setattr(cls, attribute, tracked)
        return tracked


def _track_family(cls: type, attribute: str) -> None:
    # A subclass that declares the slot again hides its parent's.
    _track(cls, attribute)
    subclasses: list[type] = type.__subclasses__(cls)
    for subclass in subclasses:
        _track_family(subclass, attribute)


def _watch_construction(cls: Any, attribute: str) -> None:
    """Some boxes fill their `__dict__` directly, so only `__init__` tells that one is new."""
    original = vars(cls).get("__init__")
    if cls.__init__ is object.__init__:
        return

    @functools.wraps(cls.__init__)
    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        tracked = _ours(getattr(type(self), attribute)) or _track(type(self), attribute)
        is_new = not tracked.is_set(self)
        if original is None:
            super(cls, self).__init__(*args, **kwargs)
        else:
            original(self, *args, **kwargs)
        frame = current_frame()
        if frame is not None and is_new and tracked.is_set(self):
            frame.adopt(self, tracked)

    cls.__init__ = __init__


def _lift_guard(cls: type, guard: str) -> None:
    original = getattr(cls, guard)

    @functools.wraps(original)
    def outside_frames(*args: Any, **kwargs: Any) -> Any:
        return original(*args, **kwargs) if current_frame() is None else None

    _lifted.add((cls, guard))
    setattr(cls, guard, outside_frames)


def register_variable_type(cls: Box, attribute: str, *, guard: str | None = None) -> Box:
    """Have a library's own box type count as a variable, wherever compat takes one.

    This changes the class: it wraps `__init__`, and puts a descriptor in the attribute's place.
    Outside compat's functions, the boxes behave as before.

    Args:
        cls: The box type. Its subclasses are included. Registering it again does nothing.
        attribute: The slot or instance attribute in which a box stores its value, such as
            `"_value"`. Not the property that users read.
        guard: The name of a method that raises when a box is written under a JAX trace. It is
            skipped inside compat's functions, where no write reaches the box.

    Returns:
        The class.
    """
    if not isinstance(cls, type) or not isinstance(attribute, str):
        raise TypeError(
            "register_variable_type takes a class and the name of an attribute, but got "
            f"{type(cls).__name__} and {type(attribute).__name__}."
        )
    if guard is not None and not inspect.isfunction(inspect.getattr_static(cls, str(guard), None)):
        raise TypeError(f"guard must name a method of {cls.__name__}, but got {guard!r}.")
    with _lock:
        known = attribute_of(cls)
        if known is None:
            _check_storage(cls, attribute)
            _track_family(cls, attribute)
            _watch_construction(cls, attribute)
            ATTRIBUTES[cls] = attribute
        elif known != attribute:
            raise ValueError(
                f"{cls.__name__} is registered already, with the attribute {known!r} and not "
                f"{attribute!r}. A box has one value."
            )
        if guard is not None and (cls, guard) not in _lifted:
            _lift_guard(cls, guard)
    return cls


def _check_storage(cls: type, attribute: str) -> None:
    found = inspect.getattr_static(cls, attribute, _ABSENT)
    is_slot = isinstance(found, types.MemberDescriptorType) or _is_tracked(found)
    if not is_slot and hasattr(found, "__get__"):
        raise TypeError(
            f"{cls.__name__}.{attribute} is computed, so changes to the stored value would go "
            "unseen. Name the attribute behind it, which is often '_value'."
        )
    if not is_slot and not cls.__dictoffset__:
        raise TypeError(
            f"{cls.__name__} has no slot {attribute!r}, and its instances have no __dict__. "
            "Name the slot in which it stores its value."
        )
    if found is _ABSENT and not _mentions(cls, attribute):
        raise TypeError(
            f"{cls.__name__} never uses an attribute {attribute!r}. Check the spelling. If it is "
            "set only from outside the class, give it a default in the class's body."
        )


def _mentions(cls: type, attribute: str) -> bool:
    """Whether a method names the attribute. With a misspelt one, every stack would be empty."""
    for base in cls.__mro__:
        for member in vars(base).values():
            function = member.fget if isinstance(member, property) else member
            if isinstance(function, types.FunctionType):
                code = getattr(inspect.unwrap(function), "__code__", function.__code__)
                if attribute in code.co_names or attribute in code.co_consts:
                    return True
    return False
