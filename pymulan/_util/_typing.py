"""Names for the array types that recur in signatures."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

Matrix: TypeAlias = Any
"""A two-dimensional float64 array or `scipy.sparse.csr_array`."""

Estimator: TypeAlias = Any
"""Anything that follows scikit-learn's estimator protocol."""
