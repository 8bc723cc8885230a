"""Loads a job's script as a module."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from fanfold._job import running

MODULE = "__job__"


class FinderWithout:
    """Finds the modules of the job's directory, except for one."""

    def __init__(self, hidden: str) -> None:
        self._hidden = hidden
        self._finder = sys.path_hooks[-1](running.directory)

    def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        return None if name == self._hidden else self._finder.find_spec(name, target)


def load(script: str) -> dict[str, Any]:
    path = f"{running.directory}/{script}"
    # A process that multiprocessing spawns imports the module again.
    os.symlink(path, f"{sys.path[0]}/{MODULE}.py")
    # A script called tokenize.py must not stand in for Python's own.
    name = script.removesuffix(".py")
    if PathFinder.find_spec(name) is not None:
        sys.path_importer_cache[running.directory] = FinderWithout(name)
    sys.path.insert(1, running.directory)
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = path
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    exec(code, vars(module))
    running.loaded = True
    return vars(module)
