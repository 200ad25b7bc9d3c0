"""The public names and their signatures, which are promised for good."""

import importlib
import inspect
import re
from pathlib import Path

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.any_jax

MODULES = """
    compat compat.brainpy compat.brainpy.event compat.brainpy.jitconn compat.brainpy.sharding
    compat.brainpy.sparse compat.brainstate compat.derivatives
    compat.legacy compat.matrix compat.migrate compat.pallas compat.shapes compat.sharding
    compat.testing
"""


def public_objects():
    for name in MODULES.split():
        module = importlib.import_module(name)
        yield from ((f"{name}.{member}", getattr(module, member)) for member in module.__all__)


def parameters(function):
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return ""
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return re.sub(r"<[^>]*>", "...", str(inspect.Signature(bare)))


def is_ours(value):
    return str(getattr(value, "__module__", "")).partition(".")[0] == "compat"


def described():
    first_names = {}
    for name, value in public_objects():
        if not is_ours(value):
            yield name
        elif first_names.setdefault(id(value), name) != name:
            yield f"{name} = {first_names[id(value)]}"
        else:
            yield name + parameters(value)
            own_classes = filter(is_ours, getattr(value, "__mro__", ()))
            for member in sorted({m for c in own_classes for m in vars(c) if m[0] != "_"}):
                yield f"{name}.{member}{parameters(getattr(value, member))}"


def test_the_public_names_stay_put():
    promised = Path(__file__).with_name("public_names.txt").read_text().splitlines()
    assert list(described()) == promised


def test_the_reference_has_every_function_and_class():
    page = (ROOT / "docs/reference.md").read_text()
    documented = set(re.findall(r"^::: (\S+)", page, re.M))
    objects = [(name, value) for name, value in public_objects() if is_ours(value)]
    covered = {id(value) for name, value in objects if name in documented}
    assert [name for name, value in objects if id(value) not in covered] == []
