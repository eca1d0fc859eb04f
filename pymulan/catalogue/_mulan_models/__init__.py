"""Models that Java Mulan saved, as pymulan's learners. Nothing that a file names is run."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
