"""Just enough of SPIR-V's binary form to count instructions and list resources."""

import struct
import subprocess

OP_FUNCTION, OP_DECORATE, OP_BRANCH_CONDITIONAL, OP_CONSTANT_TRUE, OP_CONSTANT_FALSE = 54, 71, 250, 41, 42
OP_TYPE_SAMPLER, OP_TYPE_POINTER, OP_VARIABLE, OP_LOAD, OP_ACCESS_CHAIN = 26, 32, 59, 61, 65
DECORATION_BINDING = 33


def instructions(binary):
    words = struct.unpack(f"<{len(binary) // 4}I", binary)
    at, found = 5, []
    while at < len(words):
        length = words[at] >> 16
        found.append((words[at] & 0xFFFF, words[at + 1 : at + length]))
        at += length
    return found


def code_size(binary):
    """Instructions in function bodies."""
    ops = [op for op, _ in instructions(binary)]
    return len(ops) - ops.index(OP_FUNCTION)


def bindings(binary):
    """The bindings of the blocks and textures that the code reads; separate samplers aside."""
    code = instructions(binary)
    samplers = {args[0] for op, args in code if op == OP_TYPE_SAMPLER}
    pointers = {args[0] for op, args in code if op == OP_TYPE_POINTER and args[2] in samplers}
    skipped = {args[1] for op, args in code if op == OP_VARIABLE and args[0] in pointers}
    read = {args[2] for op, args in code if op in (OP_LOAD, OP_ACCESS_CHAIN)} - skipped
    declared = {args[0]: args[2] for op, args in code if op == OP_DECORATE and args[1] == DECORATION_BINDING}
    return {binding for variable, binding in declared.items() if variable in read}


def unused_bindings(binary):
    declared = {args[2] for op, args in instructions(binary) if op == OP_DECORATE and args[1] == DECORATION_BINDING}
    return declared - bindings(binary)


def has_constant_branch(binary):
    code = instructions(binary)
    constants = {args[1] for op, args in code if op in (OP_CONSTANT_TRUE, OP_CONSTANT_FALSE)}
    return any(op == OP_BRANCH_CONDITIONAL and args[0] in constants for op, args in code)


def glslc(source, *flags):
    result = subprocess.run(["glslc", *flags, source, "-o", "-"], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout
