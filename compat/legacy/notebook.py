"""Running a notebook's code cells in order, in the process that `launcher` made for it."""

from __future__ import annotations

import importlib.util
import json
import linecache
import os
import sys
import traceback
import types
from pathlib import Path


def read_cells(path: Path) -> dict[str, str]:
    """Return each code cell by a label with its number among all the cells."""
    try:
        cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
        code = [(number, cell) for number, cell in cells if cell["cell_type"] == "code"]
        return {f"{path.name}, cell {number}": "".join(cell["source"]) for number, cell in code}
    except OSError as error:
        sys.exit(f"{path} cannot be read: {error.strerror}.")
    except (ValueError, LookupError, TypeError):
        sys.exit(f"{path} is not a notebook of format 4. Open it in Jupyter, and save it again.")


def run_in_ipython(cells: dict[str, str]) -> None:
    shells = importlib.import_module("IPython.core.interactiveshell")

    class Shell(shells.InteractiveShell):  # type: ignore[name-defined]
        def enable_gui(self, gui: str | None = None) -> None:
            """There is no event loop to join, and ``%matplotlib`` must not fail for it."""

    config = importlib.import_module("traitlets.config").Config()
    config.HistoryManager.enabled = False
    shell = Shell.instance(config=config, colors="nocolor")
    for label, source in cells.items():
        result = shell.run_cell(source, store_history=True)
        if isinstance(result.error_in_exec, SystemExit):
            raise result.error_in_exec
        if not result.success:
            sys.exit(f"{label} failed.")


def run_in_python(cells: dict[str, str]) -> None:
    try:
        programs = [
            compile(source, label, "exec", dont_inherit=True) for label, source in cells.items()
        ]
    except SyntaxError as error:
        sys.exit(
            f"{error.filename}, line {error.lineno}: {error.msg}. No cell was run. If that is "
            "IPython's syntax, such as a magic, run: pip install ipython"
        )
    for label, source in cells.items():
        linecache.cache[label] = (len(source), None, source.splitlines(keepends=True), label)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    for program in programs:
        try:
            exec(program, vars(main))
        except Exception as error:
            frames = error.__traceback__ and error.__traceback__.tb_next  # Less our own.
            traceback.print_exception(type(error), error, frames)
            sys.exit(1)


def main() -> None:
    del sys.argv[0]
    path = Path(sys.argv[0])
    cells = read_cells(path)
    os.chdir(path.parent)  # As Jupyter does.
    sys.path[0] = os.getcwd()
    (run_in_ipython if importlib.util.find_spec("IPython") else run_in_python)(cells)


if __name__ == "__main__":
    main()
