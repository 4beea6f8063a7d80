"""Compiled searches over samples. Arrays in, arrays out."""
