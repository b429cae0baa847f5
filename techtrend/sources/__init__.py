"""File formats and data services, each yielding batches of rows."""
