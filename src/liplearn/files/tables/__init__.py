"""Users' tables, as they save them: delimited text, xlsx and NetCDF."""
