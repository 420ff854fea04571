"""Each constant of the device code, derived or checked."""

import unittest
from fractions import Fraction

import edge_values
from flint import fmpz, fmpz_mod_ctx
from group_law import times
from source import BETA, N, P, constant

FIELD = fmpz_mod_ctx(P)
G = tuple(FIELD(constant("math/curve/point.h", "generator()", i)) for i in (0, 1))
A, B = (constant("math/curve/digits.h", f"{name} =") for name in ("kA", "kB"))


class Constants(unittest.TestCase):
    def test_the_curve(self):
        self.assertEqual((P, N), (edge_values.P, edge_values.N))  # Those of the other proofs.
        self.assertTrue(fmpz(P).is_prime() and fmpz(N).is_prime())
        self.assertEqual(G[1] ** 2, G[0] ** 3 + 7)
        self.assertIsNone(times(N, G))
        # By Hasse's bound the group has no room for a cofactor.
        self.assertGreater(2 * N, P + 1 + 2 * 2**128)

    def test_minus_one_has_no_square_root(self):
        """So the candidate for a root squares to the value or to its negative."""
        self.assertEqual(P % 4, 3)

    def test_the_second_x(self):
        self.assertEqual(constant("math/checks/checks.h", "kPMinusN"), P - N)

    def test_beta_lambda_and_the_lattice(self):
        self.assertEqual((BETA**2 + BETA + 1) % P, 0)
        self.assertEqual(constant("math/curve/multiples.h", "kTwice ="), BETA**2 % P)
        self.assertEqual(A * A + A * B + B * B, N)  # The norm of A - B*w.
        lambda_ = A * pow(B, -1, N) % N  # So A - B*w acts as zero.
        self.assertEqual(times(lambda_, G), (G[0] * BETA, G[1]))
        self.assertEqual(constant("math/curve/digits.h", "kSum ="), A + B)

    def test_the_rounding(self):
        """For a scalar below n, each quotient is off by less than 2^-32 before it is rounded."""
        for name, numerator in (("kSumOverN =", A + B), ("kBOverN =", B)):
            error = Fraction(constant("math/curve/digits.h", name), 2**288) - Fraction(numerator, N)
            self.assertLess(abs(error) * N, Fraction(1, 2**32))


if __name__ == "__main__":
    unittest.main()
