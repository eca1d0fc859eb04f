"""Data in memory: schema, features, targets, arrays and frames, splits and statistics."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
