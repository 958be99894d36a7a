"""A trial's record as JSON and back, exactly. Reading imports nothing and calls no constructor.

A record is made of None, bools, numbers, text, NumPy's arrays and scalars, lists, tuples, dicts,
named tuples, enums and dataclasses, from any package, and the parts of a result. Anything else is
refused as it is written.
"""

import base64
import dataclasses
import json
import sys
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from sigaudit.results.base import Part

_PLAIN = (type(None), bool, int, float, str)
_NUMERIC_OR_TEXT = "biufcmMSU"  # kinds of dtype


def encoded(record: object) -> bytes:
    """Equal bytes mean equal records. Raises TypeError for one that could not be read back."""
    return json.dumps(_to_json(record), separators=(",", ":")).encode()


def decoded(data: bytes) -> Any:
    """Raises ValueError if it is no record, or if the module of one of its types is not loaded."""
    try:
        return _from_json(json.loads(data))
    except (AttributeError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(f"not a record: {error}") from None


def _to_json(value: Any) -> Any:
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind in (list, tuple):
        return [kind.__name__, [_to_json(item) for item in value]]
    if kind is dict:
        return ["dict", [[_to_json(key), _to_json(item)] for key, item in value.items()]]
    if isinstance(value, np.generic) and value.dtype.kind in _NUMERIC_OR_TEXT:
        return ["scalar", _to_json(np.array(value))]
    if kind in (np.ndarray, np.memmap) and value.dtype.kind in _NUMERIC_OR_TEXT:
        # The layout decides the order of later sums, and so their last digits.
        is_fortran = value.flags.f_contiguous and not value.flags.c_contiguous
        order = "F" if is_fortran else "C"
        content = base64.b64encode(value.tobytes(order)).decode()
        return ["array", value.dtype.str, value.shape, order, content]
    name = [kind.__module__, kind.__qualname__]
    if _record_type(*name) is not kind:
        raise TypeError(
            f"A checkpoint cannot keep a {'.'.join(name)}. A trial must return numbers, text, "
            "arrays, lists, tuples, dicts, or dataclasses of those that are defined in a module."
        )
    if isinstance(value, Enum):
        return ["enum", name, list(kind.__members__.values()).index(value)]
    if isinstance(value, Part):
        given = {key: _to_json(item) for key, item in value if key in value.model_fields_set}
        return ["part", name, given]
    if isinstance(value, tuple):
        return ["named tuple", name, [_to_json(item) for item in value]]
    return ["dataclass", name, {key: _to_json(item) for key, item in _attributes(value).items()}]


def _attributes(record: Any) -> dict[str, Any]:
    attributes = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    for name, value in getattr(record, "__dict__", {}).items():
        if not isinstance(getattr(type(record), name, None), cached_property):
            attributes[name] = value
    return attributes


def _from_json(value: Any) -> Any:
    match value:
        case None | bool() | int() | float() | str():
            return value
        case ["list", items]:
            return [_from_json(item) for item in items]
        case ["tuple", items]:
            return tuple(_from_json(item) for item in items)
        case ["dict", pairs]:
            return {_from_json(key): _from_json(item) for key, item in pairs}
        case ["scalar", array]:
            return _from_json(array)[()]
        case ["array", dtype, shape, order, content] if np.dtype(dtype).kind in _NUMERIC_OR_TEXT:
            flat = np.frombuffer(base64.b64decode(content), dtype)
            return flat.reshape(shape, order=order).copy(order)
        case ["enum", name, place] if issubclass(kind := _record_type(*name), Enum):
            return list(kind.__members__.values())[place]
        case ["named tuple", name, items] if issubclass(kind := _record_type(*name), tuple):
            return tuple.__new__(kind, map(_from_json, items))
        case ["part", name, fields] if issubclass(kind := _record_type(*name), Part):
            return kind.model_construct(**{key: _from_json(item) for key, item in fields.items()})
        case ["dataclass", name, attributes] if dataclasses.is_dataclass(_record_type(*name)):
            return _dataclass(_record_type(*name), attributes)
    raise ValueError("not a record")


def _dataclass(kind: type, attributes: dict[str, Any]) -> object:
    record: object = object.__new__(kind)
    slots = getattr(kind, "__slots__", ())
    for name, value in attributes.items():
        if name in slots or not hasattr(record, "__dict__"):
            object.__setattr__(record, name, _from_json(value))
        else:
            vars(record)[name] = _from_json(value)
    return record


def _record_type(module: str, name: str) -> Any:
    """The class of that name, if it is loaded and is one for plain data. Otherwise None."""
    kind: Any = sys.modules.get(module)
    for part in name.split("."):
        kind = getattr(kind, "__dict__", {}).get(part)  # getattr could set off a lazy import.
    if not isinstance(kind, type) or hasattr(kind, "__del__"):
        return None
    is_named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    is_dataclass = dataclasses.is_dataclass(kind) and kind.__new__ is object.__new__
    return kind if is_named_tuple or is_dataclass or issubclass(kind, Enum | Part) else None
