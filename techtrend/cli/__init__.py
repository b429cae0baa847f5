"""The command line: parse, make one call of the API, print."""
