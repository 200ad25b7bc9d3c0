"""The interpreter of interpreter_oldest.py, as it would be written for the newest JAX."""

import jax
import jax.extend.linear_util as lu
import jax.numpy as jnp
import numpy as np
from jax.api_util import debug_info, flatten_fun_nokwargs
from jax.extend import core, source_info_util
from jax.extend.core.primitives import jit_p, neg_p, sin_p, sub_p
from jax.interpreters import partial_eval as pe


def trace(function, args):
    leaves, in_tree = jax.tree.flatten(args)
    wrapped = lu.wrap_init(function, debug_info=debug_info("swap", function, args, {}))
    flat, out_tree = flatten_fun_nokwargs(wrapped, in_tree)
    jaxpr, _, consts = pe.trace_to_jaxpr_dynamic(flat, [jax.typeof(leaf) for leaf in leaves])
    return core.ClosedJaxpr(jaxpr, consts), leaves, out_tree()


def interpret(closed, args):
    jaxpr = closed.jaxpr
    env = dict(zip([*jaxpr.constvars, *jaxpr.invars], [*closed.consts, *args]))

    def read(atom):
        return atom.val if isinstance(atom, core.Literal) else env[atom]

    for eqn in jaxpr.eqns:
        values = [read(atom) for atom in eqn.invars]
        if eqn.primitive is jit_p:
            outs = interpret(eqn.params["jaxpr"], values)
        elif eqn.primitive is sin_p:
            outs = [values[0] * values[0]]
        else:
            with source_info_util.user_context(eqn.source_info.traceback):
                outs = eqn.primitive.bind(*values, **eqn.params)
            outs = outs if eqn.primitive.multiple_results else [outs]
        env.update(zip(eqn.outvars, outs))
    return [read(atom) for atom in jaxpr.outvars]


def swapped(function):
    def run(*args):
        closed, leaves, out_tree = trace(function, args)
        return jax.tree.unflatten(out_tree, interpret(closed, leaves))

    return run


def doubled(function, *args):
    closed, leaves, _ = trace(function, args)
    jaxpr = closed.jaxpr
    [old] = jaxpr.outvars
    middle, new = core.gensym()(old.aval), core.Var(old.aval)
    steps = [
        core.new_jaxpr_eqn([old], [middle], neg_p, {}, core.no_effects, ctx=None),
        core.new_jaxpr_eqn([old, middle], [new], sub_p, {}, core.no_effects),
    ]
    info = core.DebugInfo("doubled", "function", None, None)
    longer = core.Jaxpr(jaxpr.constvars, jaxpr.invars, [new], jaxpr.eqns + steps, debug_info=info)
    core.check_jaxpr(longer)
    return core.jaxpr_as_fun(core.ClosedJaxpr(longer, closed.consts))(*leaves)[0]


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
