"""Which technologies are on the rise, who is behind them, and how far to believe it."""

import os

import lazy_loader

# These libraries read their switches when first imported, so they are set before anything else runs.
os.environ.update(
    DO_NOT_TRACK="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
)

# The public names are listed in __init__.pyi. Each is imported on first use, so `sql` never pays for PyTorch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
