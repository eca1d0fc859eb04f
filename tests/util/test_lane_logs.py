import numba
import numpy as np

from pymulan._util import LANES, ROUGH_LOG_ERROR, load, rough_log2, store


@numba.njit
def rough_logs(numbers):
    logs = np.empty_like(numbers)
    for start in range(0, len(numbers), LANES):
        store(logs, start, rough_log2(load(numbers, start)))
    return logs


def test_the_error_keeps_its_bound():
    numbers = np.concatenate([np.linspace(0.5, 4, 8000), np.geomspace(1e-300, 1e300, 8000)])
    assert np.abs(rough_logs(numbers) - np.log2(numbers)).max() < ROUGH_LOG_ERROR


def test_zero_and_what_rounding_leaves_below_it_give_finite_numbers():
    assert np.isfinite(rough_logs(np.array([0.0, -0.0, -1e-16, 5e-324] * 2))).all()
