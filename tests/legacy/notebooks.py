import json


def write_notebook(folder, *sources):
    """Return a notebook of a markdown cell, and then these code cells."""
    cells = [{"cell_type": "markdown", "source": "# Title"}]
    cells += [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in sources]
    path = folder / "é.ipynb"
    path.write_text(json.dumps({"cells": cells, "nbformat": 4}), "utf-8")
    return path
