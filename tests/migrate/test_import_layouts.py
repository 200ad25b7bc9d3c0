"""However an import is laid out, splitting it binds the same names and keeps every comment."""

import ast
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from compat.migrate import rewrite

pytestmark = pytest.mark.any_jax

MOVED = ["XLACustomOp", "defjvp as d", "CustomOpByNumba"]
KEPT = ["zeros", "ones  as  o", "jit"]
GAPS = ["", " ", "\n    ", "  # note\n\t", "\n\n  # note\n  ", " \\\n "]
SETTINGS = ["{}\n", "{}  # note", "if x: {}; y = 1\n", "def f():\n\t{}  # note\n\treturn\n"]


@st.composite
def modules(draw):
    names = draw(st.lists(st.sampled_from(MOVED + KEPT), min_size=1, max_size=5, unique=True))
    is_enclosed = draw(st.booleans())
    gap = st.sampled_from(GAPS if is_enclosed else ["", " ", " \\\n "])
    text = names[0] + "".join(f"{draw(gap)},{draw(gap)}{name}" for name in names[1:])
    if is_enclosed:
        comma = draw(st.sampled_from(["", ","]))
        text = f"({draw(gap)}{text}{draw(gap)}{comma}{draw(gap)})"
    text = draw(st.sampled_from(SETTINGS)).format(f"from brainpy.math import {text}")
    numbers = iter(range(100))
    text = re.sub("note", lambda _: f"note{next(numbers)}", text)
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), names


@given(modules())
@settings(max_examples=300, derandomize=True, database=None, deadline=None)
def test_a_split_import_binds_the_same_names_and_keeps_its_comments(example):
    before, names = example
    after = rewrite(before).source
    statements = [node for node in ast.walk(ast.parse(after)) if isinstance(node, ast.ImportFrom)]
    found = [(node.module, ast.unparse(alias)) for node in statements for alias in node.names]
    assert sorted(found) == sorted(
        ("compat.brainpy" if name in MOVED else "brainpy.math", " ".join(name.split()))
        for name in names
    )
    assert sorted(re.findall(r"# note\d+", after)) == sorted(re.findall(r"# note\d+", before))
    assert set(re.findall(r"\r?\n", after)) <= set(re.findall(r"\r?\n", before) or ["\n"])
    assert rewrite(after).source == after
