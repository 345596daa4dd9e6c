"""The types of a random program, and expressions with their bounds."""

import math
from dataclasses import dataclass, replace

RANKS = ["bool", "int", "uint", "half", "float"]  # an operator converts to the later one
FLOATS, INTEGERS = ("half", "float"), ("int", "uint")
# Between statements every variable is at most LARGEST in size, and a multiple of 2 ** -BITS.
LARGEST, BITS, ANY_INTEGER = 8, 2, 2**32


@dataclass(frozen=True)
class Numeric:
    base: str
    shape: tuple = ()  # (), (length,) or (rows, columns)

    def __str__(self):
        return self.base + "x".join(map(str, self.shape))

    @property
    def size(self):
        return math.prod(self.shape)

    @property
    def is_matrix(self):
        return len(self.shape) == 2

    def of(self, base):
        return Numeric(base, self.shape)


@dataclass(frozen=True)
class Array:
    element: object
    count: int

    def __str__(self):
        return declaration(self, "").replace(" ", "")


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple  # of (name, type), the inherited ones first
    methods: tuple = ()
    parent: object = None

    def __str__(self):
        return self.name


@dataclass(frozen=True)
class Function:
    name: str
    result: object
    parameters: tuple  # of (qualifier, type)
    required: int
    overloaded: bool = False


@dataclass(frozen=True)
class Value:
    text: str
    type: object
    largest: float = LARGEST
    bits: int = BITS

    def __str__(self):
        return self.text

    def written(self, text, **changes):
        return replace(self, text=text, **changes)


def vector(base, length):
    return Numeric(base, (length,) if length > 1 else ())


def declaration(kind, name):
    return declaration(kind.element, f"{name}[{kind.count}]") if isinstance(kind, Array) else f"{kind} {name}"


def leaves(kind, path=""):
    """The numeric parts, in the order in which a cast flattens them."""
    if isinstance(kind, Array):
        return [leaf for i in range(kind.count) for leaf in leaves(kind.element, f"{path}[{i}]")]
    if isinstance(kind, Struct):
        return [leaf for name, field in kind.fields for leaf in leaves(field, f"{path}.{name}")]
    return [Value(path, kind)]


def flat_size(kind):
    return sum(leaf.type.size for leaf in leaves(kind))


def still_matrix(value):
    """An operator makes a vector of most matrices of one row."""
    return value.written(f"(({value.type}){value})") if value.type.is_matrix and value.type.shape[0] == 1 else value


def fit(value, largest=32, bits=4):
    """Cuts a value down. Two that have the default bounds multiply exactly."""
    if value.type.base == "bool":
        return value.written(value.text, largest=1, bits=0)
    if value.type.base in INTEGERS:
        mask = "7u" if value.type.base == "uint" else "7"
        return value.written(value.text, bits=0) if value.largest <= largest else still_matrix(Value(f"({value} & {mask})", value.type, 7, 0))
    if value.bits > bits:
        value = still_matrix(value.written(f"(floor({value} * {2.0**bits}) * {0.5**bits})", largest=math.ceil(value.largest), bits=bits))
    return value if value.largest <= largest else value.written(f"fmod({value}, 8.0)", largest=8)


def ready_for(value, base):
    """The value, made such that converting it to `base` is defined and exact; with the bounds that it then has."""
    source = value.type.base
    if base == "uint" and source in FLOATS:
        return value.written(f"abs({value})", bits=0)
    if base == "uint" and source == "int":
        return value.written(value.text, largest=ANY_INTEGER)
    return fit(value) if base in FLOATS and source not in FLOATS else value
