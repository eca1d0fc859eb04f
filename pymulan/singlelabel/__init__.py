"""Base learners that predict as Weka's do, its neighbour search, and the scikit-learn adapter."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
