"""The whole table, against the installed JAX."""

import importlib
import pickle
import types

import jax
import pytest

import compat
from compat._mirror.lookup import ABSENT, own
from compat._mirror.outcomes import outcome
from compat._names import census
from compat._names.entries import Adapted, Gone, Moved
from compat._names.table import entries, entry_for

SPELLINGS = [(path, e) for e in entries() for path in e.spellings if not path.endswith("*")]


def import_from(path):
    module, _, name = path.rpartition(".")
    scope = {}
    exec(f"from compat.{module} import {name} as found", scope)
    return scope["found"]


def column(statuses):
    if jax.__version__ not in census.releases():
        pytest.skip("no census of this release")
    index = census.releases().index(jax.__version__)
    return {name: status[index] for name, status in statuses.items()}


def test_each_entry_resolves_or_gives_its_own_advice():
    wrong = {}
    for path, entry in SPELLINGS:
        try:
            import_from(path)
        except ImportError as error:
            # Where the whole module is absent, Python stops there, with that module's advice.
            module = path.rpartition(".")[0]
            is_advised = entry.advice in str(error) or outcome(module) == "."
            if not (entry.advice and is_advised and jax.__version__ in str(error)):
                wrong[path] = str(error)
    assert wrong == {}


def test_all_paths_of_a_moved_name_hold_one_object():
    differing = []
    for entry in entries():
        if isinstance(entry, Moved) and entry.same_object:
            first, *rest = [found for found in map(own, entry.paths) if found is not ABSENT] or [0]
            if not all(is_same(first, other) for other in rest):
                differing.append(entry)
    assert differing == []


def is_same(a, b):
    # Constants, type aliases and bound methods are equal without being identical.
    return a is b or (type(a) is type(b) and not hasattr(a, "shape") and (a == b) is True)


def test_a_name_that_jax_has_is_jaxs_own_object_unless_it_is_adapted():
    kept = [p for p, entry in SPELLINGS if not isinstance(entry, Adapted) and own(p) is not ABSENT]
    others = [path for path in kept if not isinstance(own(path), type(jax))]
    assert len(others) > 100
    assert [path for path in others if not is_same(import_from(path), own(path))] == []


def test_our_functions_can_be_pickled():
    ours = [import_from(path) for path, _ in SPELLINGS if outcome(path) == "s"]
    functions = [found for found in ours if isinstance(found, types.FunctionType)]
    assert len(functions) > 20
    assert [f for f in functions if not survives_pickling(f)] == []


def test_our_objects_are_pickled_under_public_paths():
    private, count = [], 0
    for path in (path for path, _ in SPELLINGS if outcome(path) == "s"):
        found = import_from(path)
        try:
            stored = pickle.dumps(found)
        except (pickle.PicklingError, AttributeError, TypeError):
            continue  # As JAX's own jitted functions and tables of closures.
        count += 1
        private += [path] * (b"compat._" in stored)
    assert count > 100
    assert private == []


def survives_pickling(function):
    try:
        return pickle.loads(pickle.dumps(function)) is function
    except (pickle.PicklingError, AttributeError):
        return False


def test_the_recorded_outcomes_are_what_the_mirror_gives():
    recorded = column(
        {
            name: row.mirror
            for name, row in census.details().items()
            if row.mirror and "(" not in name
        }
    )
    measured = [path for path in census.mirrored() if census.is_measured(path)]
    assert len(measured) > 0.9 * len(census.mirrored())
    assert {path: outcome(path) for path in measured} == {path: recorded[path] for path in measured}
    # Until the next census, a new private home may give more than is on record, and never less.
    assert [path for path, mark in recorded.items() if mark != "." == outcome(path)] == []


def test_the_census_of_this_release_is_true():
    statuses = column(census.rows())
    modules = ("jax", "jax.core", "jax.lax", "jax.numpy", "jax.interpreters.xla", "jax.util")
    names = [n for n, row in census.details().items() if row.kind == "name"]
    names = [name for name in names if name.rpartition(".")[0] in modules]
    assert len(names) > 1000
    assert [name for name in names if (own(name) is ABSENT) != (statuses[name] == ".")] == []


def test_a_whole_module_that_is_absent_gives_advice():
    for entry in entries():
        for module in [p[:-2] for p in entry.paths if isinstance(entry, Gone) and p[-1] == "*"]:
            if outcome(module) == "." and outcome(module.rpartition(".")[0]) != ".":
                with pytest.raises(ModuleNotFoundError, match="is not available") as caught:
                    importlib.import_module(f"{compat.__name__}.{module}")
                assert entry_for(module).advice in str(caught.value)
