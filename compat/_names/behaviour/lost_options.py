"""Options that `jax.config` has lost."""

from .kinds import Option

OPTIONS: list[Option] = []
