"""Seeded, well-typed shader programs whose values every right compiler agrees on.

Floats are small multiples of a power of two, and each expression knows its bounds and is cut down before
it could round. So sums and products are exact in any order, and may steer branches and indices. What cannot
be exact, such as a sine or a texel, is only added up, and compared with a tolerance.
"""
