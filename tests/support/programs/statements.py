"""Random statements and declarations, and the program that they make. A statement is a list of lines."""

import contextlib

from support.programs.expressions import BOOL, INT, Expressions, listed
from support.programs.types import BITS, FLOATS, INTEGERS, LARGEST, Array, Function, Numeric, Struct, Value, declaration, fit, flat_size, leaves


def padded(value, base):
    """Each row of a numeric value as four components."""
    rows = [(f"{value}[{i}]", value.type.shape[1]) for i in range(value.type.shape[0])] if value.type.is_matrix else [(value, value.type.size)]
    return [f"{base}4({listed([row] + [0] * (4 - size))})" for row, size in rows]


class Program(Expressions):
    """`text` declares the function `entry`, and only names that end in the seed. `flow` is the share of statements that branch.

    `for_fxc` leaves out what fxc compiles wrongly at every level of optimisation, as its bytecode shows:
    - It loses a `return` in a switch, in an inner loop or beside a `continue`, and any jump out of a `do`.
    - A switch without `default` can leave a variable with another's value.
    - In a loop that it unrolls, the side effects of the test go on after the loop has ended.
    """

    def __init__(self, seed, hlsl=True, keywords=(), flow=0.25, for_fxc=False):
        super().__init__(seed, hlsl, keywords)
        self.seed, self.flow, self.entry, self.names, self.structs = seed, flow, f"program{seed}", 0, []
        self.returns, self.jumps, self.derivatives, self.statics, self.for_fxc = [], [], False, [], for_fxc
        self.nested, lines = False, []
        for rule in (self.typedef, self.struct, self.struct, self.static, self.function, self.function):
            lines += rule() if self.chance(0.4) else []
        self.writable, self.returns, self.derivatives = self.statics, [lambda: "return;"], True
        lines += [f"void {self.entry}() {{", *self.block(2, self.pick(1, 1, 2, 3), declared=self.pick(1, 1, 2)), "}"]
        self.text = "".join(line + "\n" for line in lines)

    def name(self, letter):
        self.names += 1
        return f"{letter}{self.names}_{self.seed}"

    @contextlib.contextmanager
    def scope(self, **changes):
        saved = {key: getattr(self, key) for key in ("readable", "writable", "counters", "returns", "jumps", "nested", "derivatives")}
        vars(self).update({key: list(value) if isinstance(value, list) else value for key, value in saved.items()} | changes)
        yield
        vars(self).update(saved)

    def introduce(self, name, kind, writable=True):
        self.readable.append(Value(name, kind))
        self.writable += [Value(name, kind)] * writable

    # Declarations

    def member_type(self):
        """Never unsigned, as a cast of the whole could not keep negative numbers from it."""
        kind = self.numeric_type()
        return self.member_type() if kind.size > 6 else kind.of("int") if kind.base == "uint" else kind

    def any_type(self):
        if self.chance(0.7):
            return self.numeric_type()
        kind = self.pick(self.member_type(), *self.structs * 2)
        while flat_size(kind) < 7 and self.chance(0.2 if not isinstance(kind, Numeric) else 1):
            kind = Array(kind, self.pick(2, 3))
        return kind

    def typedef(self):
        kind = self.pick(*self.palette)
        if self.hlsl:
            self.aliases[kind] = self.name("T")
        return [f"typedef {kind} {self.aliases[kind]};"] if self.hlsl else []

    def struct(self):
        name, parent = self.name("S"), self.pick(None, *self.structs) if self.hlsl else None
        own = [(self.name("m"), self.pick(self.member_type(), self.member_type(), Array(Numeric(self.pick("float", "int")), 2), *self.structs))
               for _ in range(self.pick(1, 2, 2))]
        fields, methods = (*(parent.fields if parent else ()), *own), parent.methods if parent else ()
        lines = [f"struct {name}{f' : {parent}' if parent else ''} {{", *(declaration(kind, field) + ";" for field, kind in own)]
        if self.hlsl and self.chance(0.5):
            with self.scope(readable=self.readable + [Value(*field) for field in fields] * 2):
                method, body = self.definition(self.name("method"), [("", self.numeric_type())] * self.pick(0, 1), 0)
            methods, lines = (*methods, method), lines + body
        self.structs.append(Struct(name, fields, methods, parent))
        return [*lines, "};"]

    def static(self):
        kind, name, constant = self.numeric_type(), self.name("g"), self.chance(0.5)
        line = f"static {'const ' * constant}{declaration(kind, name)} = {self.literal(kind, 0)};"
        self.readable.append(Value(name, kind))
        self.statics += [Value(name, kind)] * (not constant)
        return [line]

    def definition(self, name, parameters, statements, overloaded=False):
        result, declared, required = self.pick(self.numeric_type(), self.numeric_type(), *self.structs), [], len(parameters)
        if self.hlsl and parameters and not overloaded and parameters[-1][0] == "" and isinstance(parameters[-1][1], Numeric):
            required -= self.chance(0.5)
        with self.scope(writable=[], returns=[lambda: f"return {self.stored(result, 1)};"]):
            starts = []
            for i, (qualifier, kind) in enumerate(parameters):
                parameter = self.name("p")
                declared.append(f"{qualifier} {declaration(kind, parameter)}{f' = {self.literal(kind, 0)}' if i >= required else ''}".strip())
                starts += [f"{parameter} = {self.stored(kind, 1)};"] if qualifier == "out" else []
                self.introduce(parameter, kind, qualifier != "const")
            body = [line for _ in range(statements) for line in self.statement(1)]
            lines = [f"{result} {name}({listed(declared)}) {{ {' '.join(starts)}", *body, f"return {self.stored(result, 2)}; }}"]
        return Function(name, result, tuple(parameters), required, overloaded), lines

    def function(self):
        name = self.name("f")
        if self.chance(0.25):
            kinds = dict.fromkeys(self.numeric_type().of(self.pick("float", "int", "uint", "bool")) for _ in range(2))
            made = [self.definition(name, [("", kind)], 0, overloaded=True) for kind in kinds if kind.size > 1 or not kind.shape]
        else:
            made = [self.definition(name, [(self.pick("", "", "", "in", "const", "out", "inout"), self.any_type()) for _ in range(self.pick(1, 2, 3))], self.pick(1, 2))]
        lines, space = [line for _, body in made for line in body], self.name("N") if self.hlsl and self.chance(0.2) else None
        self.functions += [Function(f"{space}::{f.name}" if space else f.name, f.result, f.parameters, f.required, f.overloaded) for f, _ in made]
        return [f"namespace {space} {{", *lines, "}"] if space else lines

    # Statements

    def see(self, variable):
        return " ".join(f"see({row});" if leaf.type.base not in FLOATS else f"see(int4({row} * 256.0));"
                        for leaf in leaves(variable.type, variable.text) for row in padded(leaf, "float" if leaf.type.base in FLOATS else "int"))

    def settle(self, variable):
        """Brings a variable back within its bounds."""
        return " ".join(f"{leaf} = {fit(Value(leaf.text, leaf.type, 2**20, 8), LARGEST, BITS)};"
                        for leaf in leaves(variable.type, variable.text) if leaf.type.base != "bool")

    def declare(self, _):
        kind, name = self.any_type(), self.name("v")
        if self.hlsl and self.chance(0.2 if isinstance(kind, Numeric) else 0.6) and leaves(kind)[0].type.base != "uint":
            parts = self.pieces(flat_size(kind), "float", lambda piece: self.stored(piece, 1, exact=True))
            start = f"{{{listed(f'{{{part}}}' if self.chance(0.1) else part for part in parts)}}}"
        else:
            start = self.stored(kind, 2)
        constant = self.chance(0.1)
        if self.hlsl and isinstance(kind, Numeric) and self.derivatives and self.chance(0.05):
            self.introduce(name, kind)
            return [f"static {kind} {name} = {self.literal(kind, 0)};"]
        self.introduce(name, kind, not constant)
        return [f"{'const ' * constant}{declaration(kind, name) if isinstance(kind, Array) else f'{self.spelling(kind)} {name}'} = {start};"]

    def assign(self, _):
        if not self.writable:
            return None
        variable = self.pick(*self.writable)
        place = variable if self.chance(0.15) else self.part(variable, writing=True)
        return [f"{place} = {self.stored(place.type, 2)};"]

    def update(self, _):
        variable = self.pick(*self.writable) if self.writable else None
        if not variable or flat_size(variable.type) > 9 or (place := self.part(variable, writing=True)).type.base == "bool":
            return None
        integer = place.type.base in INTEGERS
        if self.chance(0.3):
            change = self.pick("{}++", "{}--", "++{}", "--{}").format(place)
        elif integer and self.chance(0.4):
            change = f"{place} {self.pick('&=', '|=', '^=', '<<=', '>>=', '/=', '%=' if self.hlsl else '/=')} ({self.value(place.type, 1)} & {place.type.base}(3)) + {place.type.base}(1)"
        else:
            other = self.value(place.type, 1) if place.type.base == "uint" else self.loose(place.type, 1, ["bool", "int", "float"], larger=False)
            change = f"{place} {self.pick('+=', '-=', '*=')} {fit(other)}"
        if place.type == Numeric("float") and "[" not in place.text and self.chance(0.5):
            change = f"blend({place}, {change}, {place})"
        name = self.name("v")
        return [f"{{ {place.type} {name} = {change}; {self.see(Value(name, place.type))} {self.settle(variable)} }}"]

    def observe(self, _):
        kind, name = self.numeric_type(), self.name("v")
        value = self.value(kind, 3)
        return [f"{{ {kind} {name} = {fit(value, 2**20, 8) if kind.base in FLOATS else value}; {self.see(Value(name, kind))} }}"]

    def measure(self, _):
        if not self.hlsl:
            return [f"add(texture(_Flat, {self.stored(Numeric('float', (2,)), 1)} * 0.3));"] if self.derivatives else None
        value, name = self.inexact(self.derivatives), self.name("v")
        start = f"{value.type} {name} = {value};"
        if self.chance(0.15):
            call = self.pick("sincos({0}, {2}, {1})", "{2} = modf({0}, {1})", *["{2} = frexp({0} + 0.125, {1})"] * (not value.type.is_matrix))
            start = f"{value.type} {name}, other; {call.format(self.stored(value.type, 1, exact=True), 'other', name)}; {name} += other / 4;"
        elif self.chance(0.05):
            return [f"{{ {self.pick('uint', 'float')}2 size; _Flat.GetDimensions(size.y, size.x); see(size.xyxy); }}"]
        return [f"{{ {start} {' '.join(f'add({row});' for row in padded(Value(name, value.type), 'float'))} }}"]

    def call_with_results(self, _):
        functions = [f for f in self.functions if any("out" in qualifier for qualifier, _ in f.parameters)]
        if not functions:
            return None
        function, before, after, arguments = self.pick(*functions), [], [], []
        for qualifier, kind in function.parameters:
            if "out" not in qualifier:
                arguments.append(self.stored(kind, 1))
                continue
            converts = self.hlsl and isinstance(kind, Numeric) and kind.base != "uint"
            name, held = self.name("v"), kind.of(self.pick(kind.base, "float", "int", "bool")) if converts else kind
            swizzled = isinstance(kind, Numeric) and len(kind.shape) == 1 and kind.size > 1 and self.chance(0.5)
            variable = Value(name, Numeric(held.base, self.pick((4,), (2, 2) if self.hlsl else (4,))) if swizzled else held)
            before.append(f"{declaration(variable.type, name)} = {self.stored(variable.type, 0)};")
            arguments.append(self.swizzle(variable, kind.size, writing=True) if swizzled else variable)
            after.append(self.see(variable))
        name = self.name("v")
        return [" ".join(["{", *before, f"{function.result} {name} = {function.name}({listed(arguments)});", self.see(Value(name, function.result)), *after, "}"])]

    def attribute(self, *choices):
        return self.pick("", "", *choices) if self.hlsl else ""

    def condition(self):
        return self.value(self.pick(BOOL, BOOL, BOOL, INT) if self.hlsl else BOOL, self.pick(1, 1, 2))

    def branch(self, depth):
        lines = [f"{self.attribute('[flatten] ', '[branch] ' * (not self.derivatives))}if ({self.condition()}) {{", *self.block(depth - 1, 2)]
        return [*lines, *(["} else {", *self.block(depth - 1, 1)] if self.chance(0.4) else []), "}"]

    def leave(self, _):
        if not self.returns and not self.jumps:
            return self.observe(0)
        lines = self.assign(0) if self.chance(0.5) else None
        return [f"if ({self.condition()}) {{", *(lines or []), self.pick(*self.returns)() if self.returns and (not self.jumps or self.chance(0.3)) else self.pick(*self.jumps), "}"]

    def loop(self, depth):
        i, turns, form = self.name("i"), self.pick(2, 3, 4), self.pick("for", "for", "for", "for", "while", "do")
        known = self.chance(0.6)
        bound = turns if known else f"({self.value(INT, 0)} & 3)"
        attribute = self.attribute("[loop] ", "[unroll] " if known and form == "for" else "", f"[unroll({self.pick(2, 3, 4)})] ")
        unrolls = form == "for" and ("unroll" in attribute or (known and not attribute))
        returns = not self.for_fxc or (form != "do" and not self.nested and self.chance(0.4))
        jumps = [] if self.for_fxc and form == "do" else ["break;", "break;"] + ["continue;"] * (not (self.for_fxc and returns))
        with self.scope(returns=self.returns * returns, jumps=jumps, nested=True, derivatives=self.derivatives and unrolls):
            self.introduce(i, INT, writable=False)
            self.counters += [Value(i, INT, turns)] * (known and unrolls)
            body = self.block(depth - 1, 2)
        if form == "for" and self.chance(0.7):
            return [f"{attribute}for (int {i} = 0; {i} < {bound}; {i}++) {{", *body, "}"]
        plain = self.for_fxc and "loop" not in attribute
        head, tail = {"for": (f"for (; {i} < {bound}; {i} += 1) {{", "}"),
                      "while": (f"while ({i} < {bound}) {{ {i}++;" if plain else f"while ({i}++ < {bound}) {{", "}"),
                      "do": ("do {", f"{i}++; }} while ({i} < {bound});" if self.for_fxc else f"}} while (++{i} < {bound});")}[form]
        self.introduce(i, INT, writable=False)
        return [f"int {i} = 0;", attribute + head, *body, tail]

    def switch(self, depth):
        """fxc takes no `continue` in one, and no case that runs into the next."""
        lines = [f"switch ({self.value(INT, 1)} & 3) {{"]
        with self.scope(returns=self.returns * (not self.for_fxc), jumps=["break;"] + self.jumps * (not self.hlsl), nested=True, derivatives=False):
            for label in self.random.sample(["case 0:", "case 1: case 2:", "default:"], 3 if self.for_fxc else self.pick(2, 3)):
                lines += [label + " {", *self.block(depth - 1, 1), "} break;" if self.hlsl or self.chance(0.7) else "}"]
        return [*lines, "}"]

    def statement(self, depth):
        if self.chance(self.flow):
            rules = [self.leave] + [self.branch, self.loop, self.loop, self.pick(self.switch, self.loop)] * (depth > 0)
        else:
            rules = [self.declare, self.assign, self.assign, self.update, self.observe, self.measure, self.call_with_results]
        while not (lines := self.pick(*rules)(depth)):
            pass
        return lines

    def block(self, depth, statements, declared=0):
        with self.scope():
            outer = len(self.writable) if not declared else 0
            lines = [line for _ in range(declared) for line in self.declare(0)] + [line for _ in range(statements) for line in self.statement(depth)]
            return lines + [self.see(variable) for variable in self.writable[outer:]]
