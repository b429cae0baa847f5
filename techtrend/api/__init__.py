"""The public Python API. `techtrend/__init__.pyi` lists what it exports."""
