"""Reads the carry chains of cpu/scalar/, and runs them on forms.

It knows only the instructions that they use. It also holds each statement to its constraints, since
a compiler may give one register to an input and to an output that is not marked as early.
"""

import re
from dataclasses import dataclass

from forms import expect
from source import ROOT


@dataclass(frozen=True)
class Statement:
    instructions: tuple  # Each is its name, and then its operands.
    operands: dict  # By name, its constraint and its expression in C++.
    clobbers: tuple
    starts: dict  # The values that local variables start with.


def read_statements(file):
    statements = {}
    for function in (ROOT / file).read_text().split("static K1B_ALWAYS_INLINE ")[1:]:
        code, _, lists = function.partition("asm(")[2].partition(":")
        lines = re.split(r";|\\n", "".join(re.findall(r'"(.*)"', code)))
        operands = re.findall(r'\[(\w+)\] (?:"(.+?)"|K1B_ANY)\(([\w\[\]]+)\)', lists)
        statements[re.match(r"\w+ (\w+)", function)[1]] = Statement(
            tuple(tuple(line.replace(",", " ").split()) for line in lines if line.strip()),
            {f"%[{name}]": (constraint or "rm", place) for name, constraint, place in operands},
            tuple(re.findall(r'"(\w+)"[,)]', lists)),
            {name: int(value) for name, value in re.findall(r"Word (\w+) = (\d+);", function)},
        )
    return statements


class Machine:
    """One run of a statement. `variables` are those of C++, and get its outputs."""

    def __init__(self, forms, statement, variables):
        self.forms, self.statement, self.carry = forms, statement, None
        self.registers, self.inputs_may_be_lost = {}, False
        variables.update(statement.starts)
        for name, (constraint, place) in statement.operands.items():
            if constraint[0] != "=":
                self.registers["%%rdx" if constraint == "d" else name] = variables[place]
        for name, *operands in statement.instructions:
            self.run(name, *operands)
        has_flag = any("@cc" in constraint for constraint, _ in statement.operands.values())
        expect(has_flag or "cc" in statement.clobbers)
        for name, (constraint, place) in statement.operands.items():
            if constraint in ("=@ccc", "=@cccs"):
                variables[place] = self.carry
            elif constraint[0] in "=+":
                variables[place] = self.read(name)

    def read(self, name):
        if name in ("$0", "xzr"):
            return 0
        constraint = self.statement.operands.get(name, "+")[0]
        expect(name in self.registers and (constraint[0] in "=+" or not self.inputs_may_be_lost))
        return self.registers[name]

    def write(self, name, value):
        if name == "%%rdx":
            expect("rdx" in self.statement.clobbers)
        else:
            constraint = self.statement.operands[name][0]
            expect(constraint[0] in "=+")
            self.inputs_may_be_lost |= "&" not in constraint
        self.registers[name] = value

    def product(self, a, b):
        """The high word and the low one."""
        return self.forms.split(self.forms.multiply(self.read(a), self.read(b)), 64)

    def flag(self):
        expect(self.carry is not None)
        return self.carry


class X86(Machine):
    def run(self, name, source, *targets):
        if name == "mulx":
            high, low = self.product(source, "%%rdx")
            self.write(targets[0], low)
            self.write(targets[1], high)
            return
        (target,) = targets
        if name == "mov":
            result = self.read(source)
        elif name == "cmovc":
            result = self.read(target) + self.flag() * (self.read(source) - self.read(target))
        else:
            sign = {"add": 1, "adc": 1, "sub": -1, "sbb": -1}[name]
            term = self.read(source) + (self.flag() if name in ("adc", "sbb") else 0)
            above, result = self.forms.split(self.read(target) + term * sign, 64)
            self.carry = above * sign
        self.write(target, result)


class Aarch64(Machine):
    def run(self, name, target, a, b, condition=None):
        if name in ("mul", "umulh"):
            result = self.product(a, b)[name == "mul"]
        elif name == "csel":
            holds = {"cs": self.flag(), "cc": 1 - self.flag()}[condition]
            result = self.read(b) + holds * (self.read(a) - self.read(b))
        else:
            first = {"add": 0, "adc": None, "sub": 1, "sbc": None}[name.removesuffix("s")]
            term = self.read(b) if name[0] == "a" else 2**64 - 1 - self.read(b)
            carry_in = self.flag() if first is None else first
            above, result = self.forms.split(self.read(a) + term + carry_in, 64)
            self.carry = above if name.endswith("s") else self.carry
        self.write(target, result)
