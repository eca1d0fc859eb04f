"""Files of named columns, as people and programs write them: CSV, .xlsx, JSON Lines, Parquet."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
