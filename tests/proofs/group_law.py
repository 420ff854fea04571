"""The affine group law of y^2 = x^3 + b over any field. A point is (x, y), or None: infinity."""


def add(a, b):
    if a is None or b is None:
        return a or b
    if a[0] != b[0]:
        slope = (b[1] - a[1]) / (b[0] - a[0])
    elif a[1] == b[1]:
        slope = a[0] * a[0] * 3 / (a[1] * 2)
    else:
        return None
    x = slope * slope - a[0] - b[0]
    return x, slope * (a[0] - x) - a[1]


def times(count, point):
    if count < 0:
        return times(-count, (point[0], point[1] * -1))
    total = None
    for bit in bin(count)[2:]:
        total = add(total, total)
        total = add(total, point) if bit == "1" else total
    return total
