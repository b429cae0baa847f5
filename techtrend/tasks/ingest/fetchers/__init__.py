"""One module for each kind of input that can be fetched, named after it.

Each has `jobs(fetch: Fetch) -> Iterable[Job]`, which says what to ask of which source and asks for nothing itself.
"""
