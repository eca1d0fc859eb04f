"""Calling a Java method on whole arrays, with the loop inside the JVM.

A call from Python costs microseconds and holds the GIL. Java's method handles let the loop be
put together at run time, so that no compiler and no compiled helper is needed.
"""

from typing import Any

import numpy as np

from pymulan._util import Array

from ._heap import require_room, with_reserve
from ._jvm import java_class

_ROW_OVERHEAD = 64

# Results of these types stay primitive; any other is boxed.
_FUNCTIONS = {"double": "IntToDoubleFunction", "int": "IntUnaryOperator"}


def java_array(array: Array) -> Any:
    """A copy of a float64 or integer array as `double[]`, `double[][]` or `int[]`."""
    import jpype

    is_real = array.dtype.kind == "f"
    if array.size == 0:
        return jpype.JArray(jpype.JDouble if is_real else jpype.JInt, array.ndim)(array.tolist())
    array = np.ascontiguousarray(array, np.float64 if is_real else np.int32)
    require_room(array.nbytes + _ROW_OVERHEAD * len(array) * (array.ndim - 1))
    return jpype.JArray.of(array)


def method(owner: str, name: str, *parameters: str) -> Any:
    """The handle of a public method, or of a constructor if `name` is "new".

    Parameter types are written as in Java: "int", "double[]", "weka.core.Instance". A method
    that is not static takes its object as the first argument, which `bindTo` can fix.
    """
    lookup = java_class("java.lang.invoke.MethodHandles").publicLookup()
    reflected, types = java_class(owner).class_, [_type(parameter) for parameter in parameters]
    if name == "new":
        return lookup.unreflectConstructor(reflected.getConstructor(*types))
    return lookup.unreflect(reflected.getMethod(name, *types))


def each(handle: Any, *arguments: Any) -> Any:
    """The Java array whose item i is `handle(first[i], second[i], ...)`, for Java arrays."""
    handles = java_class("java.lang.invoke.MethodHandles")
    signature = java_class("java.lang.invoke.MethodType")
    if str(handle.type().returnType().getName()) not in _FUNCTIONS:
        handle = handle.asType(handle.type().changeReturnType(handle.type().wrap().returnType()))
    index, returned = _type("int"), handle.type().returnType()
    getters = [
        handles.arrayElementGetter(array.getClass())
        .bindTo(array)
        .asType(signature.methodType(handle.type().parameterType(place), index))
        for place, array in enumerate(arguments)
    ]
    by_index = handles.permuteArguments(
        handles.filterArguments(handle, 0, *getters),
        signature.methodType(returned, index),
        *[0] * len(arguments),
    )
    kind = _FUNCTIONS.get(str(returned.getName()), "IntFunction")
    function = java_class("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(
        java_class(f"java.util.function.{kind}").class_, with_reserve(by_index)
    )
    results = java_class("java.lang.reflect.Array").newInstance(returned, len(arguments[0]))
    java_class("java.util.Arrays").setAll(results, function)
    return results


def call(handle: Any, *arguments: Any) -> Any:
    """One call on Java objects. Unlike JPype's own, it survives a full heap."""
    objects = java_class("java.lang.Object")[:]
    return each(handle, *(objects([argument]) for argument in arguments))[0]


def _type(name: str) -> Any:
    import jpype

    item = name.removesuffix("[]")
    found = {"int": jpype.JInt, "double": jpype.JDouble}.get(item) or java_class(item)
    return (found if item == name else jpype.JArray(found)).class_
