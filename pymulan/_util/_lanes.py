"""Eight numbers side by side, for compiled loops that numba would not vectorise well.

Each lane is rounded exactly as a plain number is, so these change speed and nothing else.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, models, register_model

LANES = 8
trailing_zeros = numbers.trailing_zeros

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_PLACES = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)


_lanes = _LanesType()


def _address(context: Any, builder: Any, array_type: Any, array: Any, start: Any) -> Any:
    first = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(first, [start]), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """The numbers of a contiguous float64 array from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8)

    return _lanes(array, types.int64), emit


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)

    return types.void(array, types.int64, _lanes), emit


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _PLACES(None))

    return _lanes(types.float64), emit


@intrinsic
def where_equal(_: Any, left: Any, right: Any, values: Any) -> Any:
    """`values` in the lanes where `left` equals `right`, and 0 in the others."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered("==", *values[:2]), values[2], _VECTOR(None))

    return _lanes(_lanes, _lanes, _lanes), emit


def _lane_by_lane(combine: Callable[..., Any]) -> Any:
    def operation(_: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda _, builder, __, values: combine(builder, *values)

    return intrinsic(operation)


def _across_lanes(combine: Callable[..., Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (lanes,), half = values, LANES // 2
        while half:
            swapped = _PLACES([lane ^ half for lane in range(LANES)])
            lanes = combine(builder, lanes, builder.shuffle_vector(lanes, lanes, swapped))
            half //= 2
        return builder.extract_element(lanes, ir.IntType(32)(0))

    def operation(_: Any, lanes: Any) -> Any:
        return types.float64(_lanes), emit

    return intrinsic(operation)


def _first_if(comparison: str) -> Callable[..., Any]:
    """The first operand where the comparison holds; so a NaN in it is passed over."""
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


add = _lane_by_lane(ir.IRBuilder.fadd)
times = _lane_by_lane(ir.IRBuilder.fmul)
lesser = _lane_by_lane(_first_if("<"))
greater = _lane_by_lane(_first_if(">"))
total = _across_lanes(ir.IRBuilder.fadd)
least = _across_lanes(_first_if("<"))
greatest = _across_lanes(_first_if(">"))
