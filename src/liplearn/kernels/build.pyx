"""What this binary was compiled from."""

cdef extern from *:
    const char* LIPLEARN_SOURCE_HASH

COMPILED_HASH = LIPLEARN_SOURCE_HASH.decode()
