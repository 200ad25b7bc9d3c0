"""Every JAX import path, old or new, on every release: put ``compat.`` before it."""

from .. import _dispatch as _  # noqa: F401  # It loads JAX before the mirror is half imported.
from .._mirror.modules import become_mirror as _become_mirror

_become_mirror(__name__)
