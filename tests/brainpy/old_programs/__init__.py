"""Operator programs as users wrote them for brainpy 2.6.0 and brainstate, and their results."""

import types
from pathlib import Path

import jax

EXPECTED = {
    "by_numba": {
        "eager": [1, 3, 6, 10],
        "jit": [1, 3, 6, 10],
        "jvp": [1, 2, 3, 4],
        "grad": [4, 3, 2, 1],
        "general batching": [[0, 3], [1, 5], [2, 7]],
        "keywords": [[21.5, 43.25], 4],
        "other keywords": [[-22, -45], 4],
        "keywords of bind": [1, 2],
        "tuple of one": [[1, 4, 9, 16]],
        "batching rule": [[[100, 109], [101, 116], [104, 125]]],
        "defjvp": [2, 4, 6, 8],
    },
    "xla_custom_op": {
        "eager": [8, 0, 10, 0],
        "grad": ([504], [2, 200, 2]),
        "vmap": [[8, 0, 10], [18, 0, 0]],
        "vmap of grad": [[504], [9]],
        "several results": [[5], [1]],
        "jvp rule": [[0, 1, 0]],
        "mlir rule": [[[1.5, 5.5, 3.5], [7.5, 0.5, 2.5]]],
    },
    "builder_rule": {
        "eager": [201, 30],
        "jvp": ([201, 30], [3, 3]),
        "capsule": [[2, 11, 101], [0, 9, 99]],
        "capsule under vmap": [[0, -1, -1], [-1, 0, -1], [-1, -1, 0]],
        "capsule from MLIR": [[2, 11, 101], [0, 9, 99]],
    },
    "event_op": {
        "eager": [[210, 543]],
        "grad": ([[1, 10, 100], [1, 10, 100]], [3, 5, 7]),
        "batching rule": [[[0, 3], [1, 4], [2, 5]]],
        "several results": ([15, 8], [30, 8]),
    },
}


def source_of(name):
    return Path(__file__).with_name(f"{name}.py").read_text()


def results_of(source):
    program = types.ModuleType("old_program")
    exec(source, vars(program))
    return jax.tree_util.tree_map(lambda array: array.tolist(), program.results())
