"""Why the carries that no test and no range analysis accounts for cannot change a result."""

# (probes, asm statement counted from the last, places in its chain, reason)
SURVIVORS = [
    (
        ["exact_multiply", "exact_square", "exact_reduce"],
        -1,
        [3],
        "after a reduction wraps twice the value is below 2^66, so word 2 cannot overflow",
    ),
    (
        ["exact_add"],
        -1,
        [2, 3],
        "after a sum wraps twice it is below 2^33, so word 1 cannot overflow",
    ),
    (
        ["exact_subtract"],
        -1,
        [2, 3],
        "after a difference wraps twice its low 64 bits are above 2^64 - 2^33, and do not borrow",
    ),
    (["exact_half"], -2, [8], "an odd value's half has bit 255 set, so it does not borrow"),
    (["exact_half"], -1, [1, 2, 3], "an odd value's half has bit 255 set, so it does not borrow"),
    (["square_wide"], -2, [14], "the cross terms of a square add up to less than 2^480"),
    (["hasty_square"], -6, [14], "the cross terms of a square add up to less than 2^480"),
    (["exact_square"], -7, [14], "the cross terms of a square add up to less than 2^480"),
    (["scalar_reduce"], -2, [5, 6, 7], "the last fold mod n adds only to values below 2^133"),
]


def reason_for(probe, statement, place):
    for probes, their_statement, places, reason in SURVIVORS:
        if probe in probes and statement == their_statement and place in places:
            return reason
    return None
