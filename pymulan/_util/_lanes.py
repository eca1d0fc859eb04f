"""Numbers side by side, for compiled loops that numba would not vectorise well.

A value holds eight doubles, or sixteen singles: one line of the cache. Each lane is rounded exactly
as a plain number is, so these change speed and nothing else.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, models, register_model

from ._typing import Array

LANES = 8
SINGLE_LANES = 16
WORD = 64
_LINE_BYTES = 64
trailing_zeros = numbers.trailing_zeros

_VECTORS = {
    types.float64: ir.VectorType(ir.DoubleType(), LANES),
    types.float32: ir.VectorType(ir.FloatType(), SINGLE_LANES),
}


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTORS[lanes_type.dtype])


def _address(context: Any, builder: Any, array_type: Any, array: Any, start: Any) -> Any:
    first = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(first, [start]), _VECTORS[array_type.dtype].as_pointer())


def _places(places: list[int]) -> Any:
    return ir.VectorType(ir.IntType(32), len(places))(places)


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """The numbers of a contiguous array of floats from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(address, align=array.dtype.bitwidth // 8)

    return _Lanes(array.dtype)(array, types.int64), emit


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], address, align=array.dtype.bitwidth // 8)

    return types.void(array, types.int64, _Lanes(array.dtype)), emit


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """One number in every lane. Only a single gives singles."""
    dtype = types.float32 if number == types.float32 else types.float64

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _VECTORS[dtype]
        first = builder.insert_element(vector(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _places([0] * vector.count))

    return _Lanes(dtype)(dtype), emit


def _where(comparison: str) -> Any:
    """`values` in the lanes where `left` compares so with `right`, and 0 in the others."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        holds = builder.fcmp_ordered(comparison, *values[:2])
        return builder.select(holds, values[2], values[2].type(None))

    def operation(_: Any, left: Any, right: Any, values: Any) -> Any:
        return left(left, left, left), emit

    return intrinsic(operation)


@intrinsic
def lanes_above(_: Any, left: Any, right: Any) -> Any:
    """A whole number with a bit for each lane in which `left` is greater, from the lowest bit."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        holds = builder.fcmp_ordered(">", *values)
        return builder.zext(builder.bitcast(holds, ir.IntType(holds.type.count)), ir.IntType(64))

    return types.int64(left, left), emit


def _lane_by_lane(combine: Callable[..., Any]) -> Any:
    def operation(_: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda _, builder, __, values: combine(builder, *values)

    return intrinsic(operation)


def _across_lanes(combine: Callable[..., Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (lanes,) = values
        count = lanes.type.count
        half = count // 2
        while half:
            swapped = _places([lane ^ half for lane in range(count)])
            lanes = combine(builder, lanes, builder.shuffle_vector(lanes, lanes, swapped))
            half //= 2
        return builder.extract_element(lanes, ir.IntType(32)(0))

    def operation(_: Any, lanes: Any) -> Any:
        return lanes.dtype(lanes), emit

    return intrinsic(operation)


def _first_if(comparison: str) -> Callable[..., Any]:
    """The first operand where the comparison holds; so a NaN in it is passed over."""
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


add = _lane_by_lane(ir.IRBuilder.fadd)
minus = _lane_by_lane(ir.IRBuilder.fsub)
times = _lane_by_lane(ir.IRBuilder.fmul)
over = _lane_by_lane(ir.IRBuilder.fdiv)
lesser = _lane_by_lane(_first_if("<"))
greater = _lane_by_lane(_first_if(">"))
where_equal = _where("==")
where_above = _where(">")
total = _across_lanes(ir.IRBuilder.fadd)
least = _across_lanes(_first_if("<"))
greatest = _across_lanes(_first_if(">"))


@intrinsic
def prefetch(_: Any, array: Any, place: Any) -> Any:
    """Ask for a cell's line of memory ahead of its use. A place beyond the array does no harm."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = context.make_array(array)(context, builder, values[0]).data
        byte_pointer, whole = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(builder.gep(first, [values[1]]), byte_pointer)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, whole, whole, whole])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        for_reading, into_every_cache, of_data = whole(0), whole(3), whole(1)
        builder.call(hint, [address, for_reading, into_every_cache, of_data])

    return types.void(array, types.int64), emit


@intrinsic
def as_bits(_: Any, flags: Any, start: Any) -> Any:
    """A number with a bit for each of the `WORD` contiguous flags from `start` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = context.make_array(flags)(context, builder, values[0]).data
        word = ir.VectorType(ir.IntType(8), WORD)
        address = builder.bitcast(builder.gep(first, [values[1]]), word.as_pointer())
        are_set = builder.icmp_unsigned("!=", builder.load(address, align=1), word(None))
        return builder.bitcast(are_set, ir.IntType(WORD))

    return types.int64(flags, types.int64), emit


@intrinsic
def next_chunk(_: Any, start: Any) -> Any:
    """`start + LANES`, hidden from LLVM so that it leaves the loop as it is written.

    It is for loops of a few dozen cells, over arrays with room for whole chunks. The processor
    guesses the end of most wrongly, and LLVM's loop for the remainder would be a second miss.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        following = builder.add(values[0], values[0].type(LANES))
        unchanged = ir.FunctionType(following.type, [following.type])
        return builder.asm(unchanged, "", "=r,0", [following], side_effect=False)

    return types.int64(types.int64), emit


def aligned_zeros(*shape: int, dtype: Any = np.float64) -> Array:
    """An array that starts at a line of the cache, so that no vector straddles two."""
    size = math.prod(shape)
    spacious = np.zeros(size + SINGLE_LANES, dtype)
    start = -spacious.ctypes.data % _LINE_BYTES // spacious.itemsize
    return spacious[start : start + size].reshape(shape)
