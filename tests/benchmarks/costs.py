"""The time and memory of work within this process."""

import time
import timeit
import tracemalloc


def timed(work, *arguments, clock=time.process_time):
    """The result, and its seconds."""
    started = clock()
    return work(*arguments), clock() - started


def least_seconds(work, repeats, clock=time.process_time):
    return min(timeit.repeat(work, timer=clock, number=1, repeat=repeats))


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
