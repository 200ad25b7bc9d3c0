"""dm-haiku: training, state, lifted transforms, and its tools that read jaxprs."""

from steps import Numbers, data, main, refuses, step

# isort: split
import pickle
from typing import Any

import haiku as hk
import jax
import jax.numpy as jnp
from jax import Array

X, Y = data(12, 5), data(12, 2, seed=1)


def key(seed: int = 0) -> Array:
    return jax.random.PRNGKey(seed)


def output(forward: Any, x: Array) -> Array:
    model = hk.transform(forward)
    return jax.jit(model.apply)(model.init(key(), x), key(1), x)


@step
def train() -> Numbers:
    model = hk.transform(
        lambda x: hk.Linear(2)(hk.dropout(hk.next_rng_key(), 0.2, hk.nets.MLP([6, 6])(x)))
    )
    params, keys, losses = model.init(key(), X), hk.PRNGSequence(3), []
    gradient = jax.jit(jax.value_and_grad(lambda p, k: jnp.mean((model.apply(p, k, X) - Y) ** 2)))
    for _ in range(4):
        loss, grads = gradient(params, next(keys))
        params = jax.tree_map(lambda p, g: p - 0.1 * g, params, grads)
        losses.append(loss)
    return losses, model.apply(pickle.loads(pickle.dumps(params)), key(), X[0])


@step
def convolution_with_state() -> Numbers:
    model = hk.transform_with_state(
        lambda x: hk.BatchNorm(True, True, 0.8)(
            hk.max_pool(hk.Conv2D(2, 3)(x), 2, 2, "VALID", -1), True
        )
    )
    images = data(2, 4, 4, 1)
    out, state = jax.jit(model.apply)(*model.init(key(), images), None, images)
    return out[0, 0], state["batch_norm/~/var_ema"]["average"].ravel()


@step
def recurrent() -> Numbers:
    def forward(xs: Array) -> Array:
        core = hk.GRU(3)
        return hk.dynamic_unroll(core, xs, core.initial_state(None))[1]

    return output(forward, X)


@step
def lifted_transforms() -> Numbers:
    def forward(x: Array) -> Array:
        layer = hk.Linear(5)
        x = hk.vmap(hk.remat(layer), split_rng=False)(x)
        x = hk.cond(x.sum() > 0, layer, lambda x: -layer(x), x)
        return hk.experimental.layer_stack(2)(lambda x: jnp.tanh(hk.Linear(5)(x)))(x)[0]

    return output(forward, X)


@step
def summary_table() -> Numbers:
    table = hk.experimental.tabulate(hk.transform(lambda x: hk.nets.MLP([6, 2])(x)))(X)
    return table.count("f32[12,6]"), len(table.splitlines())


def jaxpr_info() -> Numbers:
    model = hk.transform(lambda x: hk.nets.MLP([6, 2])(x))
    info = hk.experimental.jaxpr_info
    text = info.format_module(info.make_model_info(model.apply)(model.init(key(), X), None, X))
    return text.count("dot_general"), "linear_1" in text


# In 0.0.9 it needs a JAX from before 0.4.13.
if hk.__version__ != "0.0.9":
    step(jaxpr_info)


@step
def leak_check() -> Numbers:
    hk.experimental.check_jax_usage(True)
    try:
        leaky = hk.transform(lambda x: jax.vmap(hk.Linear(2))(x))
        sound = hk.transform(lambda x: hk.vmap(hk.Linear(2), split_rng=False)(x))
        # The check must also keep quiet where nothing leaks.
        return [
            refuses(Exception, lambda m=m: m.init(key(), X), "Haiku overloaded transform")
            for m in (leaky, sound)
        ]
    finally:
        hk.experimental.check_jax_usage(False)


if __name__ == "__main__":
    main()
