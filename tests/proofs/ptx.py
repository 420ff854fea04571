"""The model of PTX: what the integer instructions that nvcc emits for probes.cu do.

It runs on any `numbers`: plain integers, or the linear forms of forms.py.
"""

import re
from dataclasses import dataclass

INPUT, OUTPUT = 1 << 40, 2 << 40


class Integers:
    """The operations that are not just sums and multiples."""

    def split(self, value, bits):
        """The bits above the lowest so many, and those lowest."""
        return divmod(value, 1 << bits)

    def multiply(self, a, b):
        return a * b

    def both(self, a, b):
        return a & b

    def either(self, a, b):
        return a | b

    def is_zero(self, value):
        return value == 0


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


def run(code, words, numbers, dropped=None):
    """The kernel's output words for its input words.

    Instruction number `dropped` sees no carry. Reading a carry flag that its own asm statement
    did not set, an unset register or an unknown opcode is an error.
    """
    registers, output, flags, skip_to = {}, {}, {}, None

    def value(operand, bits=64):
        return registers[operand] if operand[0] == "%" else int(operand, 0) % (1 << bits)

    def word_at(operand, base):
        return (sum(map(value, operand[1:-1].split("+"))) - base) // 4

    for index, each in enumerate(code):
        op, kind, args = each.name[0], each.name[-1], each.operands
        if skip_to or op.endswith(":"):
            skip_to = None if op == skip_to else skip_to
        elif each.guard and registers[each.guard.lstrip("!")] == (each.guard[0] == "!"):
            pass
        elif op == "ret":
            return [output[i] for i in range(len(output))]
        elif op == "bra":
            skip_to = args[0] + ":"
        elif op == "ld" and "param" in each.name:
            registers[args[0]] = INPUT if args[1].endswith("_0]") else OUTPUT
        elif op == "ld" and kind == "u32":
            registers.update(zip(args[:-1], words[word_at(args[-1], INPUT) :], strict=False))
        elif op == "st" and kind == "u32":
            output.update(enumerate((value(x, 32) for x in args[1:]), word_at(args[0], OUTPUT)))
        elif op == "setp":
            a, b = (value(x, int(kind[1:])) for x in args[1:])
            registers[args[0]] = numbers.is_zero(a - b) == {"eq": True, "ne": False}[each.name[1]]
        else:
            bits = each.result_bits()
            x = [value(arg, int(kind[1:])) for arg in args[1:]]
            carry = flags[each.statement] if each.takes_carry() and index != dropped else 0
            above, registers[args[0]] = numbers.split(compute(each, x, carry, bits, numbers), bits)
            if "cc" in each.name:
                flags[each.statement] = -1 * above if op.startswith("sub") else above
    raise ValueError("the kernel does not return")


def compute(instruction, x, carry, bits, numbers):
    """The result, before it is cut to size."""
    op, *modes, kind = instruction.name
    if kind[0] == "s" and (op in ("shr", "cvt") or {"wide", "hi"} & set(modes)):
        raise NotImplementedError(instruction)
    if op in ("add", "addc"):
        return x[0] + x[1] + carry
    if op in ("sub", "subc"):
        return x[0] - x[1] - carry
    if op in ("mad", "madc"):
        halves = numbers.split(numbers.multiply(x[0], x[1]), bits)
        return halves[("hi", "lo").index(modes[0])] + x[2] + carry
    if op == "mul" and modes[0] in ("wide", "lo"):
        return numbers.multiply(x[0], x[1])
    if op == "shr":
        return numbers.split(x[0], x[1])[0]
    if op == "shl":
        return numbers.split(x[0], bits - x[1])[1] * (1 << x[1])
    if op == "not":
        return (1 << bits) - 1 - x[0]
    if op == "and":
        return numbers.both(*x)
    if op == "or":
        return numbers.either(*x)
    if op in ("mov", "cvt", "cvta") and len(x) == 1:
        return x[0]
    if op == "bfi" and x[2] + x[3] == bits:
        return numbers.split(x[1], x[2])[1] + numbers.split(x[0], x[3])[1] * (1 << x[2])
    if op == "selp":
        return x[0] if x[2] else x[1]
    raise NotImplementedError(instruction)
