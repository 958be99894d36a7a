"""Numba loops over sorted arrays. They return numbers and a status, and never raise or print."""
