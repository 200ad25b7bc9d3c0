"""A jaxpr interpreter that swaps sines for squares, and a pass that doubles a jaxpr's output, as
they would have been written for JAX 0.4.13."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import core, lax
from jax import linear_util as lu
from jax.api_util import flatten_fun_nokwargs
from jax.experimental.pjit import pjit_p
from jax.interpreters import partial_eval as pe
from jax.util import safe_map, safe_zip


def trace(function, args):
    leaves, in_tree = jax.tree_util.tree_flatten(args)
    flat, out_tree = flatten_fun_nokwargs(lu.wrap_init(function), in_tree)
    avals = [core.raise_to_shaped(core.get_aval(leaf)) for leaf in leaves]
    info = pe.debug_info(function, in_tree, out_tree, False, "swap")
    jaxpr, _, consts = pe.trace_to_jaxpr_dynamic(flat, avals, info)
    return jaxpr, consts, leaves, out_tree()


def interpret(jaxpr, consts, args):
    env = dict(safe_zip(jaxpr.constvars, consts) + safe_zip(jaxpr.invars, args))

    def read(atom):
        return atom.val if type(atom) is core.Literal else env[atom]

    for eqn in jaxpr.eqns:
        values = safe_map(read, eqn.invars)
        if eqn.primitive is pjit_p:
            inner = eqn.params["jaxpr"]
            outs = interpret(inner.jaxpr, inner.consts, values)
        elif eqn.primitive is lax.sin_p:
            outs = [values[0] * values[0]]
        else:
            outs = eqn.primitive.bind(*values, **eqn.params)
            outs = outs if eqn.primitive.multiple_results else [outs]
        env.update(safe_zip(eqn.outvars, outs))
    return safe_map(read, jaxpr.outvars)


def swapped(function):
    def run(*args):
        jaxpr, consts, leaves, out_tree = trace(function, args)
        return jax.tree_util.tree_unflatten(out_tree, interpret(jaxpr, consts, leaves))

    return run


def doubled(function, *args):
    jaxpr, consts, leaves, _ = trace(function, args)
    [old] = jaxpr.outvars
    middle, new = core.gensym([jaxpr], "_twice")(old.aval), core.Var(99, "", old.aval)
    steps = [
        core.new_jaxpr_eqn([old], [middle], lax.neg_p, {}, core.no_effects),
        core.new_jaxpr_eqn([old, middle], [new], lax.sub_p, {}, core.no_effects),
    ]
    longer = core.Jaxpr(jaxpr.constvars, jaxpr.invars, [new], jaxpr.eqns + steps)
    core.check_jaxpr(longer)
    return core.jaxpr_as_fun(core.ClosedJaxpr(jaxpr=longer, consts=consts))(*leaves)[0]


def results():
    weights = np.array([1.0, 10.0], np.float32)
    x = jnp.array([2.0, 3.0])

    def model(state):
        return jax.jit(lambda x: jnp.sin(x) + 1.0)(state["x"]) * weights + jnp.sin(state["bias"])

    state = {"x": x, "bias": 4.0}
    found = {
        "eager": swapped(model)(state),
        "jit": jax.jit(swapped(model))(state),
        "grad": jax.grad(lambda state: swapped(model)(state).sum())(state)["x"],
        "rewritten": doubled(lambda x: x * weights, x),
    }
    return {name: value.tolist() for name, value in found.items()}
