"""One module for each kind of input, named after it. Its `KIND` holds its layouts, formats and cleaning."""
