"""Runs the k1batch command, on files made from the bundled vectors."""

import csv
import os
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
VECTORS = Path(__file__).parents[2] / "vectors"
KINDS = ("ecdsa", "recover", "schnorr", "tweak", "ethereum")


def k1batch(*arguments, text=b"", **options):
    text = text.encode() if isinstance(text, str) else text
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    done = subprocess.run([BUILD / "k1batch", *arguments], input=text, check=False, **options)
    return done.returncode, (done.stdout or b"").decode(), (done.stderr or b"").decode()


def verify(text, *options):
    """The bundled rows of ECDSA have either s."""
    is_ecdsa = isinstance(text, str) and "pubkey" in text[:9999].lower()
    rule = ("--high-s", "accept") if is_ecdsa and "--high-s" not in options else ()
    return verify_as_given(text, *options, *rule)


def verify_as_given(text, *options):
    return k1batch("verify", "--backend", "cpu", *options, "-", text=text)


def table(kind):
    """The header and rows of a bundled file, without the comments."""
    return [row[:-1] for row in csv.reader((VECTORS / f"{kind}.csv").read_text().splitlines())]


def written(rows, delimiter=",", end="\n", cell=str):
    return "".join(delimiter.join(map(cell, row)) + end for row in rows)


def answers(rows):
    return "".join(f"{row[-1] or 0}\n" for row in rows[1:])


def compact(der):
    der = bytes.fromhex(der)
    r, s = der[4 : 4 + der[3]], der[6 + der[3] :]
    return "".join(f"{int.from_bytes(half, 'big'):064x}" for half in (r, s))


class RefusalTest(unittest.TestCase):
    def expect(self, result, pattern):
        self.assertEqual(result[:2], (2, ""))
        self.assertRegex(result[2], pattern)
