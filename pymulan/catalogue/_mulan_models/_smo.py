"""Weka's SMO: its options, its filters, and its machine for each pair of classes."""

from itertools import combinations
from typing import Any

import numpy as np

from ..._util import (
    Bools,
    Floats,
    Ints,
    as_rows,
    canonical_matrix,
    require,
    require_shape,
)
from ...singlelabel import (
    SMO,
    Calibration,
    Hyperplanes,
    Pairs,
    PairwiseModels,
    Preparation,
    Problem,
    SupportVectors,
    squared_lengths,
)
from ._records import Record, Unsupported
from ._tables import INSTANCES, Header, matrix_of, rows_of, sparse_rows

_MACHINE = "weka.classifiers.functions.SMO$BinarySMO"
_LOGISTIC = "weka.classifiers.functions.Logistic"
_POLYNOMIAL = "weka.classifiers.functions.supportVector.PolyKernel"
_RBF = "weka.classifiers.functions.supportVector.RBFKernel"
_SUPPORT = "weka.classifiers.functions.supportVector.SMOset"
_FILTERS = "weka.filters.unsupervised.attribute."
_SCALINGS = {0: "normalize", 1: "standardize", 2: "none"}


def smo_estimator(saved: Record) -> SMO:
    if saved.flag("m_checksTurnedOff"):
        raise Unsupported("SMO with the option -no-checks")
    if is_calibrated := saved.flag("m_fitCalibratorModels"):
        _check_calibrator(saved)
    return SMO(
        C=saved.number("m_C"),
        scaling=_SCALINGS[saved.integer("m_filterType")],
        calibrate=is_calibrated,
        tol=saved.number("m_tol"),
        epsilon=saved.number("m_eps"),
        random_state=saved.integer("m_randomSeed"),
        **_kernel_parameters(saved.record("m_kernel", (_POLYNOMIAL, _RBF))),
    )


def _check_calibrator(saved: Record) -> None:
    if saved.integer("m_numFolds") > 0:
        raise Unsupported("SMO with the option -V")
    logistic = saved.record("m_calibrator", _LOGISTIC)
    if (logistic.number("m_Ridge"), logistic.integer("m_MaxIts")) != (1e-8, -1):
        raise Unsupported("SMO with a -calibrator other than the default")


def _kernel_parameters(kernel: Record) -> dict[str, Any]:
    if kernel.java_class == _RBF:
        return {"kernel": "rbf", "gamma": kernel.number("m_gamma")}
    return {"exponent": kernel.number("m_exponent"), "lower_order": kernel.flag("m_lowerOrder")}


def smo_model(saved: Record, header: Header) -> PairwiseModels:
    estimator = smo_estimator(saved)
    grid = saved.items("m_classifiers")
    require(len(grid) == len(header.classes) > 1, "classes")
    machines = [Record(grid[i][j], _MACHINE) for i, j in combinations(range(len(grid)), 2)]
    # The columns that the machines see: nominal ones are expanded, and the class is among them.
    widths = np.where(header.features.n_values > 2, header.features.n_values, 1)
    inputs = np.delete(np.arange(widths.sum() + 1), widths[: header.class_place].sum())
    biases = np.array([machine.number("m_b") for machine in machines])
    require(np.isfinite(biases), "biases")
    deciders: Hyperplanes | SupportVectors
    if saved.flag("m_KernelIsLinear"):
        deciders = _hyperplanes(machines, inputs, biases)
    else:
        deciders = _support_vectors(machines, inputs, biases, estimator)
    return PairwiseModels(
        Preparation(_fill(saved, header), *_offset_and_scale(saved, estimator.scaling, inputs)),
        deciders,
        _classes_with_rows(machines, len(grid))[None],
        _calibration(machines, len(grid)) if estimator.calibrate else None,
    )


def _fill(saved: Record, header: Header) -> Floats:
    filler = saved.record("m_Missing", _FILTERS + "ReplaceMissingValues")
    fill = np.delete(filler.floats("m_ModesAndMeans"), header.class_place)
    n_values = header.features.n_values
    require_shape(fill, len(n_values))
    require(np.isfinite(fill), "means")
    require((n_values == 0) | ((fill >= 0) & (fill < n_values) & (fill % 1 == 0)), "modes")
    return fill


def _offset_and_scale(saved: Record, scaling: str, inputs: Ints) -> tuple[Floats, Floats]:
    if scaling == "normalize":
        ranges = saved.record("m_Filter", _FILTERS + "Normalize")
        lowest, highest = ranges.floats("m_MinArray")[inputs], ranges.floats("m_MaxArray")[inputs]
        varies = highest > lowest
        return np.where(varies, lowest, 0), np.where(varies, highest - lowest, np.inf)
    if scaling == "standardize":
        moments = saved.record("m_Filter", _FILTERS + "Standardize")
        deviations = moments.floats("m_StdDevs")[inputs]
        return moments.floats("m_Means")[inputs], np.where(deviations > 0, deviations, 1)
    return np.zeros(len(inputs)), np.ones(len(inputs))


def _votes(machine: Record) -> bool:
    """A machine has no vote if neither of its classes has rows."""
    return machine.has("m_sparseWeights") or machine.has("m_alpha")


def _classes_with_rows(machines: list[Record], n_classes: int) -> Bools:
    has_rows = np.ones(n_classes, dtype=bool)
    for pair, machine in zip(combinations(range(n_classes), 2), machines, strict=True):
        if not _votes(machine):
            has_rows[list(pair)] = False
    if not has_rows.any():
        raise Unsupported("an SMO that was trained on no rows")
    return has_rows


def _hyperplanes(machines: list[Record], inputs: Ints, biases: Floats) -> Hyperplanes:
    columns = [m.ints("m_sparseIndices") if _votes(m) else np.empty(0, int) for m in machines]
    weights = [m.floats("m_sparseWeights") if _votes(m) else np.empty(0) for m in machines]
    normals = canonical_matrix(sparse_rows(columns, weights, len(inputs) + 1)[:, inputs])
    return Hyperplanes(normals, biases)


def _support_vectors(
    machines: list[Record], inputs: Ints, biases: Floats, estimator: SMO
) -> SupportVectors:
    supports = list(map(_support, machines))
    # Machines have their own row objects, but share the cells.
    rows = {row.identity_of("m_AttValues"): row for support in supports for row, _ in support}
    place_of = {cells: place for place, cells in enumerate(rows)}
    terms = [term for support in supports for term in support]
    training = canonical_matrix(matrix_of(list(rows.values()), len(inputs) + 1)[:, inputs])
    is_radial, constant = estimator.kernel == "rbf", float(estimator.lower_order)
    # These serve only to fit a linear machine again.
    problem = Problem(np.zeros(len(rows)), estimator.tol, estimator.epsilon, 0)
    no_groups = np.zeros((len(machines), 2), np.int32)
    pairs = Pairs(
        np.empty(0, np.int32), np.zeros(2, np.int64), no_groups, np.zeros(len(machines), np.int64)
    )
    return SupportVectors(
        training,
        squared_lengths(as_rows(training)),
        (is_radial, estimator.gamma, constant, estimator.exponent),
        problem,
        pairs,
        np.cumsum([0, *map(len, supports)]),
        np.array([place_of[row.identity_of("m_AttValues")] for row, _ in terms], np.int32),
        np.array([coefficient for _, coefficient in terms], np.float64),
        biases,
        np.zeros(len(machines)),
    )


def _support(machine: Record) -> list[tuple[Record, float]]:
    """The support rows with their signed multipliers, in the order in which Weka sums them."""
    if not _votes(machine):
        return []
    linked = machine.record("m_supportVectors", _SUPPORT)
    if (row := linked.integer("m_first")) < 0:
        return []
    rows, following = rows_of(machine.record("m_data", INSTANCES)), linked.ints("m_next")
    coefficients = machine.floats("m_class") * machine.floats("m_alpha")
    support: list[tuple[Record, float]] = []
    while row >= 0:
        require(len(support) < len(rows), "support rows")
        support.append((rows[row], coefficients[row]))
        row = following[row]
    return support


def _calibration(machines: list[Record], n_classes: int) -> Calibration:
    lines = np.zeros((3, 1, len(machines)))
    for place, machine in enumerate(machines):
        if _votes(machine):
            # Logistic drops the decision value, and so the slope, if it does not vary.
            line = machine.record("m_calibrator", _LOGISTIC).floats("m_Par")[:, 0]
            lines[: len(line), 0, place] = line
            lines[2, 0, place] = machine.number("m_sumOfWeights")
    require(np.isfinite(lines), "calibrations")
    if n_classes > 2:
        _check_pair_weights(lines[2, 0], n_classes)
    return Calibration(*lines)


def _check_pair_weights(totals: Floats, n_classes: int) -> None:
    """Each is the sum of two classes' weights. With others, coupling the pairs may never settle."""
    first, second = np.triu_indices(n_classes, 1)
    whole = totals.sum() / (n_classes - 1)
    in_pairs = np.bincount(first, totals, n_classes) + np.bincount(second, totals, n_classes)
    weights, rounding = (in_pairs - whole) / (n_classes - 2), whole * 1e-9
    require(weights > -rounding, "weights")
    require(abs(weights[first] + weights[second] - totals) < rounding, "weights")
