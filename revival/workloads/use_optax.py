"""optax: optimisers, their wrappers, schedules and losses."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

X, LABELS = data(12, 4), np.arange(12) % 3


def loss(params: Any) -> Array:
    logits = X @ params["weights"] + params["bias"]
    return optax.softmax_cross_entropy_with_integer_labels(logits, LABELS).mean()


def fit(optimizer: Any) -> Array:
    def update(carry: Any, _: None) -> Any:
        params, state = carry
        updates, state = optimizer.update(jax.grad(loss)(params), state, params)
        return (optax.apply_updates(params, updates), state), loss(params)

    params = {"weights": jnp.asarray(data(4, 3, seed=1)), "bias": jnp.zeros(3)}
    return jax.lax.scan(update, (params, optimizer.init(params)), None, 6)[1][1::2]


@step
def optimisers() -> Numbers:
    return [fit(make(0.1)) for make in (optax.adamw, optax.rmsprop, optax.adafactor, optax.lars)]


@step
def schedule_and_clipping() -> Numbers:
    schedule = optax.warmup_cosine_decay_schedule(0.01, 0.3, 2, 6)
    return fit(optax.chain(optax.clip_by_global_norm(0.5), optax.sgd(schedule)))


@step
def wrappers() -> Numbers:
    by_name = {"weights": optax.adam(0.1), "bias": optax.set_to_zero()}
    return [
        fit(optax.multi_transform(by_name, {name: name for name in by_name})),
        fit(optax.MultiSteps(optax.adam(0.1), 2)),
        fit(optax.apply_if_finite(optax.sgd(0.3, 0.9), 1)),
    ]


@step
def gradient_noise() -> Numbers:
    return fit(optax.noisy_sgd(0.3, eta=0.1, seed=4))


@step
def losses() -> Numbers:
    a, b = data(2, 3), data(2, 3, seed=1)
    alignment = optax.ctc_loss(
        data(1, 5, 3), np.zeros((1, 5)), np.array([[2, 1]]), np.zeros((1, 2))
    )
    return optax.huber_loss(a, b), optax.cosine_distance(a, b), alignment


if __name__ == "__main__":
    main()
