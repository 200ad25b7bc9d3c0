"""jax.tree and jax.tree_util. Where JAX has a name, the same check runs on JAX's own."""

import collections
import dataclasses
import operator

import pytest

from compat import jax
from compat.jax import tree, tree_util

from .calls import calls

Point = collections.namedtuple("Point", "x y")
TREE = {"a": [1, None, 2], "b": Point(3, (4, 5))}


def in_tree(names):
    return calls(*(f"jax.tree.{name}" for name in names.split()))


@in_tree("flatten leaves map structure unflatten reduce all transpose")
@calls("jax.tree_flatten", "jax.tree_leaves", "jax.tree_structure", "jax.tree_transpose")
@calls("jax.tree_unflatten", "jax.treedef_is_leaf")
def test_each_spelling_of_the_basic_functions():
    for spell in (
        lambda name: getattr(tree, name),
        lambda name: getattr(jax, f"tree_{name}"),
        lambda name: getattr(tree_util, f"tree_{name}"),
    ):
        leaves, structure = spell("flatten")(TREE)
        assert leaves == spell("leaves")(TREE) == [1, 2, 3, 4, 5]
        assert spell("unflatten")(structure, leaves) == TREE
        assert spell("map")(operator.add, [1, (2,)], [10, (20,)]) == [11, (22,)]
        pair = spell("structure")([0, 0])
        assert spell("transpose")(pair, None, [(1, 2), (3, 4)]) == ([1, 3], [2, 4])
    assert [jax.treedef_is_leaf(tree.structure(x)) for x in (0, [0])] == [True, False]
    assert tree.reduce(operator.mul, TREE, 2) == 240
    assert tree.all([(0,)], is_leaf=lambda node: isinstance(node, tuple))
    assert not tree.all([(0,)])


@in_tree("flatten_with_path leaves_with_path map_with_path")
@calls("jax.tree_util.keystr")
def test_a_predicate_may_see_the_path():
    def name(path):
        return tree_util.keystr(path, simple=True, separator="/")

    options = {"is_leaf": lambda path, _: name(path) == "b/y", "is_leaf_takes_path": True}
    expected = [("a/0", 1), ("a/2", 2), ("b/x", 3), ("b/y", (4, 5))]
    leaves, structure = tree.flatten_with_path(TREE, **options)
    assert [(name(path), leaf) for path, leaf in leaves] == expected
    assert tree.leaves_with_path(TREE, **options) == leaves
    assert structure.unflatten("wxyz") == {"a": ["w", None, "x"], "b": Point("y", "z")}
    doubled = tree.map_with_path(lambda _, a, b: a + b, TREE, TREE, **options)
    assert doubled == {"a": [2, None, 4], "b": Point(6, (4, 5, 4, 5))}
    assert tree.map_with_path(lambda p, _: tree_util.keystr(p), {"k": [0]}) == {"k": ["['k'][0]"]}


@in_tree("broadcast reduce_associative")
@calls(
    *(f"jax.tree_util.{n}" for n in ("build_tree", "is_tree_node", "flatten_one_level_with_keys"))
)
def test_helpers():
    assert tree.broadcast({"a": 0, "b": 9}, TREE) == {"a": [0, None, 0], "b": Point(9, (9, 9))}
    assert tree.reduce_associative(lambda a, b: f"({a}{b})", TREE) == "((12)(3(45)))"
    assert tree.reduce_associative(operator.add, [], identity=0) == 0
    with pytest.raises(TypeError, match="identity"):
        tree.reduce_associative(operator.add, [])
    assert tree_util.build_tree(tree.structure({"k": (0, 0)}), [[1, 2]]) == {"k": (1, 2)}
    kinds = (list, dict, type(None), str, set)
    assert [tree_util.is_tree_node(kind) for kind in kinds] == [True, True, True, False, False]
    children, keys = tree_util.flatten_one_level_with_keys({"k": [1]})
    assert (list(children), list(keys)) == ([(tree_util.DictKey("k"), [1])], ["k"])


@calls("jax.tree_util.register_dataclass", "jax.tree.static")
def test_a_dataclass_names_its_static_fields_in_either_way():
    @tree_util.register_dataclass
    @dataclasses.dataclass
    class Inline:
        weight: int
        name: str = tree.static(default="first")

    @dataclasses.dataclass
    class Listed:
        weight: int
        name: str
        cache: object = None

    tree_util.register_dataclass(Listed, ["weight"], ["name"], drop_fields=["cache"])
    doubled = tree.map(lambda x: 2 * x, [Inline(1, "one"), Listed(2, "two", "stale")])
    assert doubled == [Inline(2, "one"), Listed(4, "two")]
    [(path, _)] = tree.leaves_with_path(Inline(1))
    assert tree_util.keystr(path) == ".weight"
    with pytest.raises(TypeError, match="meta_fields"):
        tree_util.register_dataclass(Listed, ["weight"])


@calls("jax.tree_util.register_static", "jax.tree_util.register_pytree_node")
def test_registering_nodes():
    @tree_util.register_static
    class Label(str):
        pass

    class Box(list):
        pass

    key = tree_util.GetAttrKey("content")
    tree_util.register_pytree_node(
        Box, lambda box: (list(box), None), lambda _, xs: Box(xs), lambda box: ([(key, *box)], None)
    )
    value = [Label("kept"), Box([1])]
    assert tree.map_with_path(lambda p, _: tree_util.keystr(p), value) == ["kept", ["[1].content"]]
