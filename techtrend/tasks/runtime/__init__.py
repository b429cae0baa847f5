"""What every step runs on: its context, the way back in time, locks and Dask."""
