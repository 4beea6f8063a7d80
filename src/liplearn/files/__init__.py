"""Users' tables in, NetCDF results in and out."""
