"""Measuring whole processes.

It imports no library, because a child's peak memory starts at its parent's.
"""

import os
import subprocess
import time


def measured(program, **options):
    """A process's output, wall seconds and resource usage. The options are `Popen`'s."""
    program, started = list(map(str, program)), time.perf_counter()
    with subprocess.Popen(program, stdout=subprocess.PIPE, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed with status {status}: {' '.join(program)}")
    return output, time.perf_counter() - started, usage
