"""Fast multi-label learning: right by default, with Java Mulan's numbers on request."""

import lazy_loader as _lazy_loader

__version__ = "0.1.0"

# `__init__.pyi` lists the public names. Each loads on first use, so importing is quick.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
