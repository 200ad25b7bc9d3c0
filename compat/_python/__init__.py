"""What compat knows of CPython: bytecode, frames, modules and lazy imports."""
