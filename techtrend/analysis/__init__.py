"""Frames in, frames out: no files, network or calendar."""
