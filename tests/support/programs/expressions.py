"""Random expressions of a given type. A rule gives None where it does not apply."""

import random

from support.programs import intrinsics
from support.programs.types import (ANY_INTEGER, BITS, FLOATS, INTEGERS, LARGEST, RANKS, Array, Numeric, Struct, Value, fit,
                                    flat_size, leaves, ready_for, still_matrix, vector)

INT, BOOL = Numeric("int"), Numeric("bool")


def listed(values):
    return ", ".join(map(str, values))


class Expressions:
    """Without `hlsl`, it keeps to what a few macros make GLSL. `keywords` are booleans that are known when compiling."""

    def __init__(self, seed, hlsl, keywords):
        self.random, self.hlsl, self.keywords = random.Random(seed), hlsl, keywords
        self.readable = [Value(f"in{i}", Numeric("float", (4,))) for i in range(3)] + [Value("in3", Numeric("int", (4,)))]
        self.readable += [Value("_Matrices", Array(Numeric("float", (4, 4)), 2))] * (hlsl and self.chance(0.3))
        self.writable, self.functions, self.aliases = [], [], {}
        self.counters = []  # of loops that fxc can unroll: each as a Value, whose `largest` it stays below
        self.palette = [self.fresh_type() for _ in range(3)] + [Numeric("float"), Numeric("float", (self.pick(2, 3, 4),))]

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def base(self):
        return self.pick("float", "float", "float", "int", "int", "uint", "bool", "half" if self.hlsl else "float")

    def length(self):
        return self.pick(2, 3, 4, 2, 3, 4, 1 if self.hlsl else 3)

    def fresh_type(self):
        return Numeric(self.base(), self.pick((), (self.length(),), (self.length(),), (self.length(), self.length()) if self.hlsl else ()))

    def numeric_type(self):
        return self.fresh_type() if self.chance(0.2) else self.pick(*self.palette)

    def spelling(self, kind):
        if kind in self.aliases and self.chance(0.7):
            return self.aliases[kind]
        if self.hlsl and isinstance(kind, Numeric) and kind.shape and self.chance(0.05):
            return f"{'matrix' if kind.is_matrix else 'vector'}<{kind.base}, {listed(kind.shape)}>"
        return str(kind)

    def cast(self, value, kind):
        value = ready_for(value, kind.base)
        return value.written(f"(({self.spelling(kind)}){value})" if self.hlsl else f"{kind}({value})", type=kind)

    # Places

    def index(self, count, dynamic):
        counters = [counter for counter in self.counters if counter.largest <= count]
        if counters and self.chance(0.7):
            return self.pick(*counters).text
        if dynamic and self.chance(0.4):
            return f"uint(abs({self.value(INT, 0)})) % {count}u"
        return str(self.random.randrange(count))

    def components(self, names, length, writing):
        return "".join(self.random.sample(names, length) if writing else self.random.choices(names, k=length))

    def swizzle(self, value, length, writing=False):
        if value.type.is_matrix:
            rows, columns = value.type.shape
            form, first = self.pick(("_m{}{}", 0), ("_{}{}", 1))
            names = [form.format(r + first, c + first) for r in range(rows) for c in range(columns)]
        else:
            names = self.pick("xyzw", "rgba")[: value.type.size]
        return value.written(f"{value}.{self.components(names, length, writing)}", type=vector(value.type.base, length))

    def part(self, value, writing=False):
        """A numeric part. fxc can write at an index that it does not know only in an array that is a variable."""
        dynamic = True
        while not isinstance(kind := value.type, Numeric):
            if isinstance(kind, Array):
                value = Value(f"{value}[{self.index(kind.count, dynamic)}]", kind.element)
            else:
                name, field = self.pick(*kind.fields)
                value, dynamic = Value(f"{value}.{name}", field), not (writing and self.hlsl)
        while value.type.shape and self.chance(0.3):
            index = self.index(value.type.shape[0], not (writing and self.hlsl))
            value = value.written(f"{value}[{index}]", type=Numeric(value.type.base, value.type.shape[1:]))
        if value.type.shape and self.chance(0.3):
            value = self.swizzle(value, self.random.randint(1, min(4, value.type.size)), writing)
        return value

    # Conversions

    def reshaped(self, value, kind):
        """Of the type `kind`, from a value of any numeric type."""
        if kind.is_matrix and value.type.shape not in ((), kind.shape):
            truncates = value.type.is_matrix and all(a >= b for a, b in zip(value.type.shape, kind.shape))
            if not truncates and (value.type.is_matrix or value.type.size != kind.size):
                return self.construct(kind, 1)
        elif value.type.shape not in ((), kind.shape) or (self.hlsl and len(kind.shape) == 1 and self.chance(0.2)):
            value = self.swizzle(value, kind.size)
        return value if value.type == kind else self.cast(value, kind)

    def loose(self, kind, depth, bases=RANKS, larger=True):
        """A value that converts to `kind` unasked. It has its own type, and the bounds that it will have."""
        if not self.hlsl or self.chance(0.6):
            return self.value(kind, depth)
        shapes = [kind.shape, kind.shape, ()]
        if larger and kind.size > 1:
            shapes.append(tuple(self.random.randint(length, 4) for length in kind.shape))
        return ready_for(self.value(Numeric(self.pick(kind.base, *bases), self.pick(*shapes)), depth), kind.base)

    def operand(self, kind, depth, larger=True):
        """Beside a value of the type `kind`, it leaves the result of that type."""
        return self.loose(kind, depth, RANKS[: RANKS.index(kind.base) + 1], larger)

    def stored(self, kind, depth, exact=False):
        """What a variable of any type may be given."""
        if not isinstance(kind, Numeric):
            return self.aggregate(kind, depth)
        value = self.value(kind, depth) if exact else self.loose(kind, depth)
        if kind.base == "uint" and value.type.base == "int":
            return Value(f"({value} & 7)", value.type)
        return fit(value, LARGEST, BITS)

    def aggregate(self, kind, depth):
        same = [variable for variable in self.readable if variable.type == kind]
        if same and self.chance(0.4):
            return self.pick(*same)
        if not self.hlsl:
            parts = [kind.element] * kind.count if isinstance(kind, Array) else [field for _, field in kind.fields]
            return Value(f"{kind}({listed(self.stored(part, depth - 1) for part in parts)})", kind)
        others = [v for v in self.readable if not isinstance(v.type, Numeric) and flat_size(v.type) >= flat_size(kind)]
        source = self.pick(*others) if others and self.chance(0.7) else self.stored(Numeric(self.pick("float", "int")), 0, exact=True)
        return Value(f"(({kind}){source})", kind)

    def pieces(self, size, base, make):
        """Values of `size` components in all."""
        found = []
        while size:
            piece = self.numeric_type() if self.hlsl and self.chance(0.4) else vector(base, self.random.randint(1, min(4, size)))
            if piece.size <= size:
                found.append(make(piece))
                size -= piece.size
        return found

    # Rules

    def literal(self, kind, _):
        def one():
            number = self.pick(0, 1, self.random.randint(-7, 7), self.random.randint(-7, 7))
            if kind.base in FLOATS:
                number = self.pick(number, number / 4) + 0.0
                return f"{number}{self.pick('', '', 'f', 'h') if self.hlsl else ''}"
            return {"bool": str(number > 0).lower(), "int": str(number), "uint": f"{abs(number)}u"}[kind.base]

        if not kind.shape:
            return Value(f"({one()})", kind)
        same = one() if self.chance(0.3) else None
        return Value(f"{kind}({listed(same or one() for _ in range(kind.size))})", kind)

    def read(self, kind, _):
        fitting = [leaf for variable in self.readable for leaf in leaves(variable.type, variable.text) if leaf.type == kind]
        if fitting and self.chance(0.6):
            return self.pick(*fitting)
        return self.reshaped(self.part(self.pick(*self.readable)), kind)

    def keyword(self, kind, depth):
        if self.keywords:
            word = Value(self.pick(*self.keywords), BOOL, 1, 0)
            return self.reshaped(word, kind) if self.chance(0.6) else self.choose(kind, depth, word)
        return None

    def construct(self, kind, depth):
        parts = [ready_for(part, kind.base) for part in self.pieces(kind.size, kind.base, lambda piece: self.value(piece, depth - 1))]
        return Value(f"{kind}({listed(parts)})", kind, max(part.largest for part in parts), max(part.bits for part in parts))

    def convert(self, kind, depth):
        return self.reshaped(self.value(self.numeric_type(), depth - 1), kind)

    def arithmetic(self, kind, depth):
        if kind.base == "bool":
            return None
        counted = self.hlsl and kind.base == "int" and self.chance(0.1)
        a, b, operator = self.value(kind.of("bool") if counted else kind, depth - 1), self.operand(kind, depth - 1), self.pick(*"+-*")
        # fxc folds constants in 64 bits, so only unsigned numbers are left to wrap.
        a, b = (a, b) if kind.base == "uint" else (fit(a), fit(b))
        a, b = (a, b) if self.chance(0.5) else (b, a)
        largest, bits = (a.largest * b.largest, a.bits + b.bits) if operator == "*" else (a.largest + b.largest, max(a.bits, b.bits))
        return Value(f"({a} {operator} {b})", kind, ANY_INTEGER if kind.base == "uint" else largest, bits)

    def divide(self, kind, depth):
        if kind.base == "bool":
            return None
        a, operator = fit(self.value(kind, depth - 1)), self.pick(*"/%") if self.hlsl else "/"
        if kind.base in FLOATS:
            return Value(f"({a} {operator} {self.pick('2', '4.0', '-2', '0.5', '1.0')})", kind, 2 * a.largest, a.bits + 2)
        b = fit(self.value(kind, depth - 1))
        return a.written(f"({a} {operator} ({b} | 1{'u' * (kind.base == 'uint')}))")

    def bitwise(self, kind, depth):
        if kind.base not in INTEGERS:
            return None
        a, b, operator = fit(self.value(kind, depth - 1)), self.value(kind, depth - 1), self.pick("&", "|", "^", "<<", ">>")
        count = b if self.hlsl and self.chance(0.3) else fit(b, LARGEST) if kind.base == "uint" else f"({b} & 7)"
        return Value(f"({a} {operator} {count if len(operator) == 2 else b})", kind, ANY_INTEGER, 0)

    def unary(self, kind, depth):
        if kind.base == "bool":
            return Value(f"(!{self.value(kind.of(self.base()) if self.hlsl else kind, depth - 1)})", kind) if self.hlsl or not kind.shape else None
        a = fit(self.value(kind, depth - 1))
        return a.written(f"({self.pick(*'--+~' if kind.base in INTEGERS else '--+')}{a})", largest=ANY_INTEGER if kind.base == "uint" else a.largest + 1)

    def compare(self, kind, depth):
        if kind.base != "bool" or (kind.shape and not self.hlsl):
            return None
        compared = kind.of(self.pick("float", "float", "int", "uint"))
        return Value(f"({self.value(compared, depth - 1)} {self.pick('<', '>', '<=', '>=', '==', '!=')} {self.operand(compared, depth - 1)})", kind)

    def logic(self, kind, depth):
        if kind.base != "bool" or (kind.shape and not self.hlsl):
            return None
        if not kind.shape and self.chance(0.3):
            whole = self.numeric_type() if self.hlsl else Numeric("bool", (self.length(),))
            return Value(f"{self.pick('any', 'all')}({self.value(whole, depth - 1)})", kind)
        return Value(f"({self.value(kind, depth - 1)} {self.pick('&&', '||')} {self.loose(kind, depth - 1)})", kind)

    def choose(self, kind, depth, condition=None):
        condition = condition or self.value(self.pick(BOOL, kind.of("bool"), kind.of("int")) if self.hlsl else BOOL, depth - 1)
        a, b = fit(self.value(kind, depth - 1)), fit(self.operand(kind, depth - 1, larger=False))
        largest = ANY_INTEGER if kind.base == "uint" else max(a.largest, b.largest)
        return Value("({} ? {} : {})".format(condition, *self.random.sample([a, b], 2)), kind, largest, max(a.bits, b.bits))

    def intrinsic(self, kind, depth):
        forms = [row for row in intrinsics.EXACT if kind.base in row[1].split() and (self.hlsl or row[3])]
        if not forms:
            return None
        form, _, growth, _ = self.pick(*forms)
        if growth == "word" and kind.is_matrix:
            return None
        arguments = [fit(self.value(kind, depth - 1))] + [fit(self.operand(kind, depth - 1, larger=False)) for _ in range(form.count("{") - 1)]
        largest, bits = max(a.largest for a in arguments), max(a.bits for a in arguments)
        bounds = {"same": (largest, bits), "sum": (largest + 2, max(bits, 1)), "product": (2 * largest**2 + largest, 2 * bits), "word": (ANY_INTEGER, 0)}
        return Value(form.format(*arguments), kind, *bounds["word" if kind.base == "uint" else growth])

    def converting_intrinsic(self, kind, depth):
        forms = [row for row in intrinsics.CONVERTING if row[2] == kind.base]
        if not forms or not self.hlsl:
            return None
        form, base, _, largest = self.pick(*forms)
        return Value(form.format(fit(self.value(kind.of(base), depth - 1))), kind, largest, BITS)

    def algebra(self, kind, depth):
        if kind.base not in (("float", "half", "int") if self.hlsl else ("float",)):
            return None
        inner = self.length()
        if kind.is_matrix:
            rows, columns = kind.shape
            forms = [("mul({}, {})", (rows, inner), (inner, columns)), ("transpose({})", (columns, rows)), ("mul({}, {})", (), kind.shape)]
        elif kind.shape:
            forms = [("mul({}, {})", (kind.size, inner), (inner,)), ("mul({}, {})", (inner,), (inner, kind.size))] * self.hlsl
            forms += [("cross({}, {})", (3,), (3,))] * (kind.size == 3 and kind.base != "int") + [("mul({}, {})", kind.shape, ())]
        else:
            forms = [("dot({}, {})", (inner,), (inner,))] + [("mul({}, {})", (inner,), (inner,))] * self.hlsl
            forms += [("determinant({})", (inner, inner))] * (self.hlsl and kind.base != "int")
        form, *shapes = self.pick(*forms)
        arguments = [self.value(Numeric(kind.base, shape), depth - 1) for shape in shapes]
        if "determinant" in form:
            return Value(form.format(fit(arguments[0], 8, 1)), kind, 24 * 8**4, 4)
        return Value(form.format(*map(fit, arguments)), kind, 4 * 32**2, 8)

    def arguments(self, function, depth):
        count = self.random.randint(function.required, len(function.parameters))
        values = [self.stored(kind, depth - 1, exact=function.overloaded) for _, kind in function.parameters[:count]]
        return listed(self.cast(value, value.type) if function.overloaded else value for value in values)

    def call(self, kind, depth):
        callable_ = [("", function) for function in self.functions if not any("out" in qualifier for qualifier, _ in function.parameters)]
        callable_ += [(f"{v}.", method) for v in self.writable if isinstance(v.type, Struct) for method in v.type.methods]
        if not callable_ or self.chance(0.15):
            return self.reshaped(Value("tick()", INT), kind)
        owner, function = self.pick(*callable_)
        return self.reshaped(self.part(Value(f"{owner}{function.name}({self.arguments(function, depth)})", function.result)), kind)

    def overwrite(self, kind, depth):
        """GLSL fixes the order of a call's arguments, and not that of an operator's."""
        variables = [variable for variable in self.writable if variable.type == kind]
        if not variables or not self.hlsl:
            return None
        return Value(f"({self.pick(*variables)} = {self.stored(kind, depth - 1)})", kind)

    def comma(self, kind, depth):
        value = self.value(kind, depth - 1)
        return value.written(f"(tick(), {value})") if self.chance(0.2) else None

    def value(self, kind, depth):
        rules = [self.read] * 4 + [self.literal, self.keyword] if depth <= 0 else [
            self.read, self.keyword, self.keyword, self.construct, self.convert, self.arithmetic, self.arithmetic, self.divide, self.bitwise,
            self.unary, self.compare, self.compare, self.compare, self.logic, self.choose, self.intrinsic, self.intrinsic,
            self.converting_intrinsic, self.algebra, self.call, self.call, self.overwrite, self.comma]
        while not (value := self.pick(*rules)(kind, depth)):
            pass
        value = value if self.for_fxc else still_matrix(value)  # fxc's refusal leaves such a program out
        return value if kind.base in FLOATS else fit(value, ANY_INTEGER)

    def inexact(self, derivatives):
        """A float of a size near 10 at most, on which nothing may depend."""
        if self.chance(0.5):
            kind, form = self.numeric_type().of(self.pick("float", "float", "half")), self.pick(*intrinsics.SMOOTH)
            return Value(form.format(*(self.cast(self.stored(kind, 1, exact=True), kind) for _ in range(2))), kind)
        form, lengths, result = self.pick(*intrinsics.GEOMETRIC, *intrinsics.IMPLICIT_LEVEL * (2 * derivatives))
        free = self.pick(2, 3, 4)
        return Value(form.format(*(self.stored(vector("float", n or free), 1, exact=True) for n in lengths)), vector("float", result or free))
