"""Evaluates the integer PTX that nvcc emits for probes.cu."""

import operator
import re
from dataclasses import dataclass

INPUT, OUTPUT = 1 << 40, 2 << 40
BINARY = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "shr": operator.rshift,
    "mul": operator.mul,
}
COMPARE = {"eq": operator.eq, "ne": operator.ne}


@dataclass
class Instruction:
    guard: str
    name: list[str]  # The opcode, split at its dots.
    operands: list[str]  # With vectors flattened.
    statement: int  # The number of its asm statement, or 0.

    def takes_carry(self):
        return self.name[0] in ("addc", "subc", "madc")

    def result_bits(self):
        return int(self.name[-2 if self.name[0] == "cvt" else -1][1:]) << ("wide" in self.name)


def parse(text):
    """The kernels of a PTX file, by name."""
    kernels = {}
    for name, body in re.findall(r"\.entry (\w+)\(.*?\{(.*?)\n\}", text, re.DOTALL):
        code, statements, inside = [], 0, False
        for line in map(str.strip, body.splitlines()):
            if line.endswith("inline asm"):
                inside = "begin" in line
                statements += inside
            elif line and not line.startswith(("//", ".")):
                words = re.findall(r"[^\s,;{}]+", line)
                guard = words.pop(0)[1:] if line[0] == "@" else ""
                code.append(Instruction(guard, words[0].split("."), words[1:], statements * inside))
        kernels[name] = code
    return kernels


def run(code, argument, dropped=None):
    """The kernel's output for its input, both little-endian integers.

    Instruction number `dropped` sees no carry. Reading a carry flag that its own asm statement
    did not set, an unset register or an unknown opcode is an error.
    """
    registers, output, flags, skip_to = {}, 0, {}, None

    def value(operand):
        return registers[operand] if operand[0] == "%" else int(operand, 0)

    def address(operand):
        return sum(map(value, operand[1:-1].split("+")))

    for index, each in enumerate(code):
        op, kind, args = each.name[0], each.name[-1], each.operands
        if skip_to or op.endswith(":"):
            skip_to = None if op == skip_to else skip_to
            continue
        if each.guard and registers[each.guard.lstrip("!")] == (each.guard[0] == "!"):
            continue
        if op == "ret":
            break
        if op == "bra":
            skip_to = args[0] + ":"
            continue
        bits = each.result_bits()
        mask = (1 << bits) - 1
        if op == "st":
            offset = 8 * (address(args[0]) - OUTPUT)
            for i, source in enumerate(args[1:]):
                output |= (value(source) & mask) << offset + i * bits
        elif op == "ld" and "param" in each.name:
            registers[args[0]] = INPUT if args[1].endswith("_0]") else OUTPUT
        elif op == "ld":
            offset = 8 * (address(args[-1]) - INPUT)
            for i, target in enumerate(args[:-1]):
                registers[target] = argument >> offset + i * bits & mask
        else:
            x = [value(arg) & (1 << max(bits, int(kind[1:]))) - 1 for arg in args[1:]]
            carry = flags[each.statement] * (index != dropped) if each.takes_carry() else 0
            result = compute(each, x, carry, bits)
            if "cc" in each.name:
                flags[each.statement] = result >> bits & 1
            registers[args[0]] = result & mask
    return output


def compute(instruction, x, carry, bits):
    """The result, before it is cut to size."""
    op, *modes, kind = instruction.name
    if kind[0] == "s" and (op in ("shr", "cvt") or "wide" in modes):
        raise NotImplementedError(instruction)
    if op in ("add", "addc"):
        return x[0] + x[1] + carry
    if op in ("sub", "subc"):
        return x[0] - x[1] - carry
    if op in ("mad", "madc"):
        return divmod(x[0] * x[1], 1 << bits)[{"hi": 0, "lo": 1}[modes[0]]] + x[2] + carry
    if op in BINARY and "hi" not in modes:
        return BINARY[op](*x)
    if op in ("mov", "cvt", "cvta") and len(x) == 1:
        return x[0]
    if op == "bfi":
        field = (1 << x[3]) - 1 << x[2]
        return x[1] & ~field | x[0] << x[2] & field
    if op == "setp":
        return COMPARE[modes[0]](*x)
    if op == "selp":
        return x[0] if x[2] else x[1]
    raise NotImplementedError(instruction)
