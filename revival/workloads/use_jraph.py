"""jraph: batching graphs, and message passing on them."""

from steps import Numbers, data, main, step

# isort: split
from typing import Any

import jax
import jax.numpy as jnp
import jraph
from jax import Array


def ring(size: int) -> Any:
    nodes = jnp.arange(size)
    return jraph.GraphsTuple(
        nodes=jnp.asarray(data(size, 2)),
        edges=jnp.asarray(data(size, 2, seed=1)),
        senders=nodes,
        receivers=(nodes + 1) % size,
        globals=jnp.ones((1, 2)),
        n_node=jnp.array([size]),
        n_edge=jnp.array([size]),
    )


@step
def batch_and_pad() -> Numbers:
    padded = jraph.pad_with_graphs(jraph.batch([ring(3), ring(4)]), 9, 9, 3)
    return (
        padded.receivers,
        jraph.get_node_padding_mask(padded),
        jraph.unbatch(jraph.unpad_with_graphs(padded))[1].nodes,
    )


@step
def graph_network() -> Numbers:
    update = jraph.concatenated_args(lambda x: jnp.tanh(x @ data(x.shape[-1], 2, seed=2)))
    out = jax.jit(jraph.GraphNetwork(update, update, update))(jraph.batch([ring(3), ring(4)]))
    return out.nodes, out.globals


@step
def train_convolution() -> Numbers:
    def loss(weights: Array) -> Array:
        layer = jraph.GraphConvolution(lambda x: x @ weights, add_self_edges=True)
        return jnp.mean((layer(ring(5)).nodes - 1) ** 2)

    return jax.jit(jax.value_and_grad(loss))(jax.random.normal(jax.random.PRNGKey(0), (2, 2)))


@step
def segments() -> Numbers:
    x, ids = jnp.asarray(data(6)), jnp.array([0, 0, 1, 2, 2, 2])
    return [
        f(x, ids, 3) for f in (jraph.segment_softmax, jraph.segment_mean, jraph.segment_variance)
    ]


if __name__ == "__main__":
    main()
