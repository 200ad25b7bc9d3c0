"""Frames: a private view of all variables, for one thread or task, that records their use.

A write goes to the innermost frame and never to the box. So there is nothing to put back, and no
other thread can see a tracer.
"""

from __future__ import annotations

import contextvars
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol

import jax

from .._dispatch.primitives import Tracer
from .._dispatch.tracing import Position, position
from . import values
from .box_types import describe
from .fresh_traces import fresh_traces

UNSET: Any = object()
_NOWHERE: Position = (None,)


class Storage(Protocol):
    """Where a box keeps its value when no frame is open."""

    def load(self, box: Any) -> Any: ...

    def store(self, box: Any, value: Any) -> None: ...

    def is_set(self, box: Any) -> bool: ...


class _Entry:
    """One variable in one frame."""

    value = UNSET
    position: Position  # The trace that the value belongs to.
    settled = UNSET  # The last value that belonged to the frame's own trace.
    lent: tuple[values.Snapshot, Position] | None = None  # A container, as it was handed out.
    imported_to: Position | None = None  # The last trace to read a value from outside itself.
    # That trace then wrote. If it is a loop's body, each turn starts from the old value again.
    lost_update = False
    was_read = was_written = is_changed = was_mutated = False
    # Set for a variable that was created in the frame, which is then held weakly if it can be.
    creation: tuple[Callable[[], Any], Any, Position] | None = None

    def __init__(self, box: Any, storage: Storage) -> None:
        self.box, self.storage = box, storage

    def variable(self) -> Any:
        return self.box if self.creation is None else self.creation[0]()


_innermost: contextvars.ContextVar[Frame | None] = contextvars.ContextVar("frame", default=None)


def current_frame() -> Frame | None:
    # A task or thread may have been given a copy of the context, and may outlive its frames.
    frame = _innermost.get()
    while frame is not None and frame.thread != threading.get_ident():
        frame = frame.parent
    return frame


class Frame:
    """Use it once, as a context manager.

    Args:
        record: Told of each variable's first read (False) and first write (True).
        abstract: Only shapes matter, so a value that cannot be used gets a stand-in.
        state: The only variables that may be touched, as values by id. Enclosing frames are
            then neither read nor told.
        owns_trace: The frame's trace may end with it, so no tracer must outlive it.
    """

    def __init__(
        self,
        record: Callable[[Any, bool], None] | None = None,
        *,
        abstract: bool = False,
        state: Mapping[int, Any] | None = None,
        owns_trace: bool = True,
    ) -> None:
        self._record, self._state, self._owns_trace = record, state, owns_trace
        self.is_abstract = abstract
        self._entries: dict[int, _Entry] = {}
        self.has_survivors = False

    def __enter__(self) -> Frame:
        self.parent = current_frame()
        if self.parent is not None and self.parent.is_abstract:
            self.is_abstract = True
        self._position = position()
        fresh_traces.__enter__()
        self.thread: int | None = threading.get_ident()
        _innermost.set(self)
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        entries = list(self._entries.values())
        try:
            for entry in entries:
                if entry.lent is not None and error is None:
                    self._notice_mutation(entry)
            if self._state is not None and error is None:
                _refuse_shared_changes(entries)
        finally:
            # A stack may be left in another thread than it was entered in, whose key it lacks.
            if self.thread == threading.get_ident():
                fresh_traces.__exit__()
            self.thread = None
            self._entries.clear()
            self._state = None
            if _innermost.get() is self:
                _innermost.set(self.parent)
        for entry in entries:
            if entry.creation is not None:
                self._hand_over(entry.storage, *entry.creation)
        if isinstance(error, jax.errors.UnexpectedTracerError) and not self.is_abstract:
            for entry in entries:
                if entry.is_changed and entry.position != self._position:
                    raise _escape(entry) from error

    def read(self, box: Any, storage: Storage) -> Any:
        entry = self._entries.get(id(box))
        if entry is None or entry.value is UNSET:
            value = self._outer_value(box, storage)
            entry = entry or self._admit(box, storage)
            self._hold(entry, value)
        elif entry.lent is not None:
            self._notice_mutation(entry)
        if not entry.was_read:
            entry.was_read = True
            if self._record is not None and entry.creation is None:
                self._record(box, False)
        here = position()
        if entry.position != here:
            self._bring_here(entry)
            entry.imported_to = here
        if not values.is_immutable(entry.value):
            entry.lent = values.snapshot(entry.value), here
        return entry.value

    def write(self, box: Any, storage: Storage, value: Any) -> None:
        entry = self._entries.get(id(box))
        if entry is None:
            if not storage.is_set(box):
                self.create(box, storage, value)
                return
            entry = self._admit(box, storage)
        elif entry.lent is not None:
            self._notice_mutation(entry)
        self._change(entry, value, position())

    def create(self, box: Any, storage: Storage, value: Any) -> None:
        """Take in a new variable. It is local to the frame, which therefore does not record it."""
        key, entries = id(box), self._entries
        entry = entries[key] = _Entry(None, storage)
        try:
            reference: Any = weakref.ref(box, lambda _: entries.pop(key, None))
        except TypeError:
            reference = lambda: box  # noqa: E731
        entry.creation = reference, value, position()
        storage.store(box, values.without_tracers(value))
        self._hold(entry, value)

    def adopt(self, box: Any, storage: Storage) -> None:
        """Take a box's value at the end of its constructor for its first."""
        entry = self._entries.get(id(box))
        if entry is None:
            self.create(box, storage, storage.load(box))
        elif entry.creation is not None and entry.is_changed:
            self.create(box, storage, entry.value)

    def changes(self, *, with_created: bool = False) -> Iterator[tuple[Any, Any]]:
        """Yield each variable that was given a new value in this frame, and that value."""
        for entry in list(self._entries.values()):
            box = entry.variable()
            if box is None or (entry.creation is not None and not with_created):
                continue
            if entry.lent is not None:
                self._notice_mutation(entry)
            if entry.is_changed:
                self._bring_here(entry)
                yield box, entry.value

    def _outer_value(self, box: Any, storage: Storage) -> Any:
        if self._state is not None:
            self._require_state(box)
            return values.ordered_like(storage.load(box), self._state[id(box)])
        parent = self._open_parent()
        return storage.load(box) if parent is None else parent.read(box, storage)

    def _open_parent(self) -> Frame | None:
        parent = self.parent
        while parent is not None and parent.thread is None:
            parent = parent.parent
        return parent

    def _admit(self, box: Any, storage: Storage) -> _Entry:
        if self._state is not None:
            self._require_state(box)
        entry = self._entries[id(box)] = _Entry(box, storage)
        return entry

    def _require_state(self, box: Any) -> None:
        if self._state is not None and id(box) not in self._state:
            raise ValueError(
                f"The function used {describe(box)}, which is not in the state that it was "
                "given. Get the state from init(), with arguments that take this same path, or "
                "join several with `|`. JAX copies a box that is a pytree, so close over such a "
                "box and do not pass it through jit or scan."
            )

    def _hold(self, entry: _Entry, value: Any) -> None:
        """Start from a value that is not the frame's own to change."""
        entry.position = self._position
        if values.is_data(value):
            entry.value = entry.settled = value
            return
        if self.is_abstract and values.holds(value, values.NEEDS_STAND_IN):
            entry.value, entry.position = value, _NOWHERE
            return
        entry.value = entry.settled = values.private_copy(value)
        if self.is_abstract and values.holds(value, Tracer):
            entry.position = position()

    def _change(self, entry: _Entry, value: Any, where: Position) -> None:
        # A library's own transformations swap tracers in, and put the value back afterwards.
        if value is entry.settled and (
            where == self._position or entry.position in (where, self._position)
        ):
            where, entry.lost_update = self._position, False
        elif where == self._position:
            if entry.lost_update and self._owns_trace and not self.is_abstract:
                raise _escape(entry)
            entry.settled, where = value, self._position
        elif where == entry.imported_to and entry.creation is None:
            entry.lost_update = True
        entry.value, entry.position, entry.is_changed = value, where, True
        self._mark_written(entry)

    def _mark_written(self, entry: _Entry) -> None:
        if entry.was_written or entry.creation is not None:
            return
        entry.was_written = True
        if self._record is not None:
            self._record(entry.box, True)
        parent = self._open_parent()
        if parent is not None and self._state is None:
            outer = parent._entries.get(id(entry.box))
            parent._mark_written(outer or parent._admit(entry.box, entry.storage))

    def _notice_mutation(self, entry: _Entry) -> None:
        """Count `variable.value[key] = ...` as a write, in the trace that read the container."""
        assert entry.lent is not None
        earlier, where = entry.lent
        if values.differs(entry.value, earlier):
            entry.was_mutated = True
            if entry.value is entry.settled:
                entry.settled = UNSET
            self._change(entry, entry.value, where)
        entry.lent = None

    def _bring_here(self, entry: _Entry) -> None:
        """Make usable a value that belongs to some other trace than the frame's, or refuse."""
        here = position()
        if entry.position in (here, self._position):
            return
        if self.is_abstract:
            entry.value, entry.position = values.with_stand_ins(entry.value), here
        elif here == self._position:
            raise _escape(entry)

    def _hand_over(
        self, storage: Storage, reference: Callable[[], Any], value: Any, where: Position
    ) -> None:
        """Leave a variable that was created in the frame with its first value."""
        box = reference()
        if box is None:
            return
        self.has_survivors = True
        if self._owns_trace or where != self._position:
            value = values.without_tracers(value)
        parent = self._open_parent()
        if parent is None:
            storage.store(box, value)
        else:
            parent.create(box, storage, value)


def _refuse_shared_changes(entries: list[_Entry]) -> None:
    """Each variable got a copy of its own, so a change in place has missed those that share it."""
    kept = [entry for entry in entries if entry.creation is None]
    if not any(entry.was_mutated for entry in kept):
        return
    holders: dict[int, _Entry] = {}
    for entry in kept:
        for part in values.mutable_parts(entry.storage.load(entry.box)):
            other = holders.setdefault(part, entry)
            if other is not entry and (other.was_mutated or entry.was_mutated):
                raise ValueError(
                    f"{describe(other.box)} and {describe(entry.box)} hold the same container or "
                    "NumPy array, and the function changes it in place. Use one variable for both, "
                    "or give each a copy."
                )


def _escape(entry: _Entry) -> ValueError:
    return ValueError(
        f"{describe(entry.variable())} was written inside a jit, cond, loop or other "
        "transformation, which its value cannot leave. Return the value and assign it outside, "
        "or use compat.functionalize on the inner function and carry its state."
    )
