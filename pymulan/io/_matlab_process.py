"""scipy's reader of MATLAB files, in a process of its own: a damaged file can crash it.

This file is also that process's script, so it imports nothing of pymulan's.
"""

import io
import math
import pickle
import subprocess
import sys
import warnings
from collections.abc import Collection
from typing import Any


def load_variables(content: bytes, wanted: Collection[str], max_cells: int) -> dict[str, Any]:
    """Every variable by its name, with a value if that name, in lower case, is wanted."""
    command = [sys.executable, "-P", __file__, str(max_cells), *wanted]
    done = subprocess.run(command, input=content, capture_output=True)
    if done.returncode:
        complaints = done.stderr.decode(errors="replace").strip().splitlines()
        raise ValueError(complaints[-1] if done.returncode == 1 else "scipy's reader crashed")
    # These bytes are what `_variables` returned, and not the user's.
    return dict(pickle.loads(done.stdout))


def _variables(content: bytes, wanted: Collection[str], max_cells: int) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    # scipy only warns of a variable that it cannot read, or that stands twice.
    warnings.simplefilter("error", UserWarning)
    declared = whosmat(io.BytesIO(content))
    chosen = []
    for name, shape, kind in declared:
        if name.lower() in wanted:
            chosen.append(name)
            if (max(shape) if kind == "sparse" else math.prod(shape)) > max_cells:
                sys.exit(f"{name} has more than {max_cells:,} cells")
    values = loadmat(io.BytesIO(content), variable_names=chosen)
    return {name: values.get(name) for name, _, _ in declared}


if __name__ == "__main__":
    found = _variables(sys.stdin.buffer.read(), sys.argv[2:], int(sys.argv[1]))
    pickle.dump(found, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
