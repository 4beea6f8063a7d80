# Only other kernels call this module, through ordering.pxd.
