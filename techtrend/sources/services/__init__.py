"""One module for each data service. Each yields checked batches that carry their own watermarks."""
