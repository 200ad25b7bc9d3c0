"""Current libraries, migrated as their maintainers would, and judged by their own tests."""
