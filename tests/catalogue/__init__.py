"""Model-written implementations, faulty and correct, that measure the gate's power and fairness."""

import importlib
import pkgutil

from .registry import CORRECT, FAULTY

__all__ = ["CORRECT", "FAULTY"]

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")
