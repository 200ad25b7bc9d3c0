"""The set of hooks that is in force, kept up with the modules that get imported."""

from __future__ import annotations

import functools
import sys
import threading
from collections.abc import Iterable
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from .._mirror.classes import AdaptedClass
from .._mirror.lookup import ABSENT, REVIVED, own
from .._names.numpy_scipy import HOLDERS, RENAMED_KEYWORDS
from .._names.table import children
from .._python import fetches
from .._python.after_import import AfterImport
from .._python.fetches import How
from .._python.lazy_imports import HAS_LAZY_IMPORTS, are_all_lazy, is_guessing
from . import supplied, usage, version
from .holders import STAND_INS, holders, needs_hook
from .hooks import MemberHook, ModuleHook
from .insiders import is_insider
from .libraries import REPAIRS
from .like import wanted

# Nothing of JAX's is imported under this lock, since a thread that is importing may wait for it.
LOCK = threading.RLock()


class Patches:
    """It is also the finder and loader of the modules that JAX has lost."""

    def __init__(self) -> None:
        self._is_active = False
        self._modules: dict[int, tuple[ModuleHook, list[str]]] = {}
        self._members: list[Any] = []  # Each has an `undo`.
        self._of_release: list[Any] = []  # Those that give the wanted release's results.
        self._revived: dict[str, ModuleType] = {}
        self._repaired: set[str] = set()
        self._watcher = AfterImport(_is_watched, self.catch_up)

    def apply(self) -> None:
        if HAS_LAZY_IMPORTS and are_all_lazy():
            raise RuntimeError(
                "compat.legacy cannot work while all imports are lazy, since they would miss its "
                "changes. Run Python without -X lazy_imports=all and PYTHON_LAZY_IMPORTS=all."
            )
        with LOCK:
            if not self._is_active:
                self._is_active = True
                sys.meta_path.append(self)  # Last, so that whatever is really there wins.
                sys.meta_path.insert(0, self._watcher)
        self.catch_up()

    def undo(self) -> None:
        with LOCK:
            self._is_active = False
            for finder in (self, self._watcher):
                if finder in sys.meta_path:
                    sys.meta_path.remove(finder)
            for hook, _ in self._modules.values():
                hook.undo()
            for member in reversed([*self._members, *self._of_release]):
                member.undo()
            for path, module in self._revived.items():
                if sys.modules.get(path) is module:
                    del sys.modules[path]
            self._of_release = []
            self._modules, self._members, self._revived, self._repaired = {}, [], {}, set()

    def catch_up(self) -> None:
        """Hook each module that has been imported by now."""
        with LOCK:
            if not self._is_active:
                return
            for path in [
                *HOLDERS,
                *(each for each in supplied.modules() if not each.startswith("jax")),
            ]:
                if (module := _loaded(path)) and id(module) not in self._modules:
                    missing = functools.partial(_missing_beside_jax, path)
                    self._modules[id(module)] = (hook := ModuleHook(module, missing)), [path]
                    for name in RENAMED_KEYWORDS if path == "numpy" else ():
                        hook.replace(name, functools.partial(_changed_in_numpy, name))
            jax = _loaded("jax")
            is_first_time = jax and id(jax) not in self._modules
            for path in [*holders(), *supplied.modules()] if jax else ():
                if module := _loaded(path):
                    self._hook(module, path)
            libraries = {path: _loaded(path) for path in REPAIRS.keys() - self._repaired}
            self._repaired.update(path for path, module in libraries.items() if module)
        if is_first_time:
            self._hook_classes()
            self.follow_wanted_release()
        for path, module in libraries.items():
            self._keep(REPAIRS[path](module) if module else ())

    def _keep(self, hooks: Iterable[Any]) -> None:
        for hook in hooks:
            with LOCK:
                if self._is_active:
                    self._members.append(hook)
                else:  # Another thread has uninstalled.
                    hook.undo()

    def follow_wanted_release(self) -> None:
        """Put in force, or undo, what gives an earlier release's results."""
        if not _loaded("jax"):
            return
        from . import restorations
        from .like import changes

        if wanted.release() is None or not self._is_active:
            while self._of_release:
                self._of_release.pop().undo()
        elif not self._of_release:
            self._of_release.extend([*changes.hooks(), *restorations.hooks_of_release()])

    def _hook_classes(self) -> None:
        """Old code may have these classes from a private module, or through an instance."""
        from . import restorations
        from .like import changes

        for path, holder in holders().items():
            module = _loaded(path)
            for name in holder.changed if module else ():
                if isinstance(found := vars(module).get(name), type):
                    self._hook_class(_answers().changed(f"{path}.{name}", found), f"{path}.{name}")
        self._keep(restorations.hooks())
        self._keep(changes.watches())

    def _hook(self, module: ModuleType, path: str) -> None:
        if id(module) not in self._modules:
            if path not in supplied.modules() and not needs_hook(path, vars(module)):
                return
            paths: list[str] = []
            missing = functools.partial(self._missing, paths)
            self._modules[id(module)] = ModuleHook(module, missing, self.catch_up), paths
        hook, paths = self._modules[id(module)]
        if path in paths:
            return
        paths.append(path)  # One module may be at several: jax.lib.xla_client was jaxlib's.
        for name in holders()[path].changed if path in holders() else ():
            hook.replace(name, functools.partial(_changed, f"{path}.{name}"))

    def _hook_class(self, adapted: Any, path: str) -> None:
        for name, member in adapted.members.items() if isinstance(adapted, AdaptedClass) else ():
            with LOCK:
                if self._is_active and not any(name in vars(each) for each in adapted.own.__mro__):
                    hook = MemberHook(adapted.own, name, f"{path}.{name}", staticmethod(member))
                    self._members.append(hook)

    def _missing(self, paths: list[str], name: str, frame: FrameType) -> Any:
        answers = _answers()
        for path in (f"{parent}.{name}" for parent in paths):
            if (found := supplied.find(path)) is not ABSENT:
                usage.record(path, frame)
                return found
            if (module := answers.module_behind(path)) != path:
                usage.record(path, frame)
                return self._revive(module) if own(module) is ABSENT else own(module)
            found = answers.missing(path)
            if isinstance(found, ModuleType) and found.__name__ == path:
                return found  # JAX has it, but `import jax` no longer imports it.
            if (found is ABSENT or isinstance(found, ModuleType)) and answers.is_lost_module(path):
                found = self._revive(path)
            if isinstance(found, AdaptedClass):
                self._hook_class(found, path)
                found = found.for_use_in(frame)
            if found is not ABSENT:
                usage.record(path, frame)
                return found
        for path in (f"{parent}.{name}" for parent in paths):
            if path not in sys.modules and (advice := answers.advice(path, frame)):
                # An import would drop the text of an AttributeError.
                raise (ImportError if fetches.how(frame) is How.IMPORT else AttributeError)(advice)
        return ABSENT

    def _revive(self, path: str) -> ModuleType:
        if module := self._revived.get(path):
            return module
        # One that stood for another module has that one's lost names too.
        found = _answers().missing(path)
        paths = list(dict.fromkeys([path, getattr(found, "__name__", path)]))
        names = [*(vars(found) if isinstance(found, ModuleType) else ()), *children().get(path, ())]
        exported = [
            n for n in names if n[0] != "_" and _answers().missing(f"{path}.{n}") is not ABSENT
        ]
        with LOCK:
            if path not in self._revived:
                module = ModuleType(path, f"The names that {path} had, from compat.legacy.")
                spec = ModuleSpec(path, self, is_package=True)  # type: ignore[arg-type]
                vars(module).update(
                    {REVIVED: path, "__path__": [], "__spec__": spec, "__all__": exported}
                )
                missing = functools.partial(self._missing, paths)
                self._modules[id(module)] = ModuleHook(module, missing), paths
                self._revived[path] = module
            return self._revived[path]

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        # This runs under Python's global import lock, where an import could deadlock.
        if not name.startswith(("jax.", "jaxlib.")) or (HAS_LAZY_IMPORTS and is_guessing()):
            return None
        frame = _importer()
        # importlib.util.find_spec is how code asks whether a module is there.
        if is_insider(frame) or fetches.module_of(frame) == "importlib.util":
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        answers, name = _answers(), spec.name
        if answers.is_lost_module(name):
            usage.record(name, _importer())
            return self._revive(name)
        if answers.missing(name) is ABSENT and (advice := answers.advice(name, _importer())):
            raise ModuleNotFoundError(advice)  # With no name, so that `from` does not swallow it.
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def exec_module(self, module: ModuleType) -> None:
        pass


_IMPORTERS = {
    "importlib",
    "importlib._bootstrap",
    "importlib._bootstrap_external",
    "_frozen_importlib",
    "_frozen_importlib_external",
}


def _importer() -> FrameType:
    """Return the frame whose import has called our caller."""
    frame = sys._getframe(2)
    while frame.f_back and fetches.module_of(frame) in _IMPORTERS:
        frame = frame.f_back
    return frame


@functools.cache
def _answers() -> Any:
    from . import answers

    return answers


def _loaded(path: str) -> ModuleType | None:
    """Return the real module at a path, if its import is over. Import nothing."""
    parent, _, name = path.rpartition(".")
    holder = sys.modules.get(parent)
    found = sys.modules.get(path) or (vars(holder).get(name) if holder else None)
    if not isinstance(found, ModuleType) or REVIVED in vars(found):
        return None
    return None if getattr(vars(found).get("__spec__"), "_initializing", False) else found


def _changed(path: str, present: Any, frame: FrameType) -> Any:
    if present is ABSENT:  # It may be there as a deprecated alias, which needs adapting as well.
        alias = own(path)
        found = alias if alias is ABSENT else _changed(path, alias, frame)
        return ABSENT if found is alias else found
    if path in version.PATHS:
        # YAML and HDF5 writers refuse a subclass of str.
        return present if fetches.is_put_in_dict(frame) else version.VersionText(present, path)
    if path in STAND_INS:
        from .revived import stand_ins

        return getattr(stand_ins, path.rpartition(".")[2])(present)
    found = _answers().changed(path, present) if callable(present) else present
    if type(found) is not AdaptedClass:
        return found
    PATCHES._hook_class(found, path)
    return found.for_use_in(frame)


def _missing_beside_jax(module: str, name: str, frame: FrameType) -> Any:
    from . import numpy_names

    path = f"{module}.{name}"
    found = supplied.find(path)
    found = numpy_names.find(path, ABSENT) if found is ABSENT else found
    if found is not ABSENT:
        usage.record(path, frame)
    return found


def _changed_in_numpy(name: str, present: Any, frame: FrameType) -> Any:
    from . import numpy_names

    return numpy_names.with_old_keywords(name, present)


def _is_watched(module: str) -> bool:
    """The rest of JAX's modules are seen as Python binds them to their hooked parents."""
    return module == "jax" or module in HOLDERS or module in REPAIRS


PATCHES = Patches()
