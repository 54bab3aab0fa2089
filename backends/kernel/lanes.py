"""Vectors of 32-bit lanes for Numba, so that the search step is written once for any processor.

`Lanes` has the bitwise operators, and a plain integer beside one stands for itself in every lane.
LLVM turns those into whatever the processor has. Only `look_up` and `pack` name instructions:
each has one form for AVX-512, one for AVX2, and a portable one with a single lane.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from queenkit.backends.kernel.jit import TARGET

# An instruction that the target lacks aborts the process inside LLVM, so ask Numba, not the CPU.
_FEATURES = TARGET[2].split(",")
WIDTH = 16 if "+avx512f" in _FEATURES else 8 if "+avx2" in _FEATURES else 1
PATH = {16: "avx512", 8: "avx2", 1: "scalar"}[WIDTH]

_INT = ir.IntType(64)
_LANE = ir.IntType(32)
_VECTOR = ir.VectorType(_LANE, WIDTH)
_ZERO = ir.Constant(_VECTOR, None)


class Lanes(types.Type):  # type: ignore[misc]
    """WIDTH unsigned 32-bit integers, held in a register."""


_LANES = Lanes("Lanes")
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _operation(function: Any, result: Any = _LANES) -> Callable[[Callable[..., Any]], None]:
    """Give `function` a meaning on lanes: the decorated function emits its instructions."""

    def register(emit: Callable[..., Any]) -> None:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit(builder, *(_spread(builder, arg) for arg in args))

        def typer(first: Any, second: Any = None) -> Any:
            return result if first == _LANES else None

        type_callable(function)(lambda context: typer)
        for others in (), (Lanes,), (types.Integer,):
            lower_builtin(function, Lanes, *others)(lower)

    return register


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_ZERO, builder.trunc(value, _LANE), _LANE(0))
    return builder.shuffle_vector(first, first, _ZERO)


def _call(builder: Any, name: str, *args: Any) -> Any:
    """Call an LLVM intrinsic whose result has the type of its first argument."""
    kind = ir.FunctionType(args[0].type, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


_operation(operator.and_)(ir.IRBuilder.and_)
_operation(operator.or_)(ir.IRBuilder.or_)
_operation(operator.xor)(ir.IRBuilder.xor)
_operation(operator.sub)(ir.IRBuilder.sub)
_operation(operator.lshift)(ir.IRBuilder.shl)
_operation(operator.rshift)(ir.IRBuilder.lshr)
_operation(operator.invert)(ir.IRBuilder.not_)


@intrinsic  # type: ignore[untyped-decorator]
def zeros(typing: Any) -> Any:
    """Lanes that are all zero."""
    return _LANES(), lambda context, builder, signature, args: _ZERO


@intrinsic  # type: ignore[untyped-decorator]
def nonzero(typing: Any, lanes: Any) -> Any:
    """An integer with a bit for each lane that is not zero."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        flags = builder.icmp_unsigned("!=", args[0], _ZERO)
        return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), _INT)

    return types.int64(_LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def bit_count(typing: Any, mask: Any) -> Any:
    """How many bits are set, in an integer or in each lane."""
    kind, suffix = (_LANES, f"v{WIDTH}i32") if mask == _LANES else (types.int64, "i64")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _call(builder, f"llvm.ctpop.{suffix}", *args)

    return kind(kind), emit


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(typing: Any, mask: Any) -> Any:
    """The index of the lowest set bit of an integer."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def look_up(typing: Any, table: Any, row: Any, bits: Any) -> Any:
    """table[row, i % 16] for each lane, in which bit i alone is set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def entries(index: Any) -> Any:
            return builder.load(_address(context, builder, table, args[0], args[1], index), align=4)

        if PATH == "scalar":
            index = builder.cttz(builder.bitcast(args[2], _LANE), cgutils.true_bit)
            return entries(builder.zext(builder.and_(index, _LANE(15)), _INT))
        # The exponent of a power of two, as a float, is its logarithm plus 127.
        floats = builder.sitofp(args[2], ir.VectorType(ir.FloatType(), WIDTH))
        exponent = builder.lshr(builder.bitcast(floats, _VECTOR), _VECTOR([23] * WIDTH))
        index = builder.sub(exponent, _VECTOR([127] * WIDTH))
        if PATH == "avx512":
            return _call(builder, "llvm.x86.avx512.permvar.si.512", entries(_INT(0)), index)
        low, high = (_call(builder, "llvm.x86.avx2.permd", entries(_INT(i)), index) for i in (0, 8))
        in_high = builder.icmp_signed("<", builder.shl(index, _VECTOR([28] * WIDTH)), _ZERO)
        return builder.select(in_high, high, low)

    return _LANES(table, types.int64, _LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def load(typing: Any, table: Any, row: Any, index: Any) -> Any:
    """table[row, index : index + WIDTH]"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, table, *args), align=4)

    return _LANES(table, types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def clear(typing: Any, table: Any, row: Any, index: Any) -> Any:
    """table[row, index : index + WIDTH] = 0"""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(_ZERO, _address(context, builder, table, *args), align=4)

    return types.void(table, types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def pack(typing: Any, table: Any, row: Any, index: Any, lanes: Any, keep: Any) -> Any:
    """Store the lanes whose bit is set in `keep` side by side, from table[row, index] on.

    All WIDTH places are written: those after the kept lanes get rubbish.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        packed = _PACKERS[PATH](context, builder, *args[3:])
        builder.store(packed, _address(context, builder, table, *args[:3]), align=4)

    return types.void(table, types.int64, types.int64, _LANES, types.int64), emit


def _pack_avx512(context: Any, builder: Any, lanes: Any, keep: Any) -> Any:
    flags = builder.bitcast(builder.trunc(keep, ir.IntType(16)), ir.VectorType(ir.IntType(1), 16))
    return _call(builder, "llvm.x86.avx512.mask.compress.v16i32", lanes, _ZERO, flags)


def _pack_avx2(context: Any, builder: Any, lanes: Any, keep: Any) -> Any:
    """AVX2 has no compress instruction: look up a permutation that puts the kept lanes first."""
    orders = [sorted(range(8), key=lambda lane: not bits >> lane & 1) for bits in range(256)]
    constant = ir.Constant.literal_array([ir.Constant(_VECTOR, order) for order in orders])
    table = context.insert_unique_const(builder.module, "packing_orders", constant)
    order = builder.load(builder.gep(table, [_LANE(0), keep]))
    return _call(builder, "llvm.x86.avx2.permd", lanes, order)


def _pack_scalar(context: Any, builder: Any, lanes: Any, keep: Any) -> Any:
    return lanes


_PACKERS = {"avx512": _pack_avx512, "avx2": _pack_avx2, "scalar": _pack_scalar}


def _address(context: Any, builder: Any, kind: Any, table: Any, row: Any, index: Any) -> Any:
    """A pointer to the lanes at table[row, index]. NUMBA_BOUNDSCHECK checks both of their ends."""
    array = context.make_array(kind)(context, builder, table)
    check = context.enable_boundscheck
    if check:
        end = builder.add(index, index.type(WIDTH - 1))
        cgutils.get_item_pointer(context, builder, kind, array, [row, end], boundscheck=True)
    first = cgutils.get_item_pointer(context, builder, kind, array, [row, index], boundscheck=check)
    return builder.bitcast(first, _VECTOR.as_pointer())
