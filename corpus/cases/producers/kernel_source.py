"""Python functions from text, for compilers that read a function's source."""

import linecache
import sys
from types import ModuleType
from typing import Any

# Line information holds this name, and so no path of the machine.
FILE = "kernels.py"


def define(source: str) -> Any:
    """Runs the source as a module of its own, and returns that module."""
    module = ModuleType("kernels")
    module.__file__ = FILE
    sys.modules[module.__name__] = module
    linecache.cache[FILE] = (len(source), None, source.splitlines(keepends=True), FILE)
    exec(compile(source, FILE, "exec"), module.__dict__)  # noqa: S102 (the text is our own)
    return module
