FROM python:3.14-slim

WORKDIR /src
COPY constraints.txt ./
# PyTorch's build for processors is gigabytes smaller than the default one, which carries CUDA.
RUN pip install --no-cache-dir --no-deps --constraint constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
COPY pyproject.toml README.md LICENSE ./
COPY techtrend techtrend
RUN pip install --no-cache-dir --constraint constraints.txt ".[dask]" && rm -r /src/*

# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --create-home --uid 1000 techtrend && install --directory --owner techtrend /data /home/techtrend/.cache
USER 1000
WORKDIR /home/techtrend
ENV TECHTREND_HOME=/data PYTHONUNBUFFERED=1
CMD ["techtrend", "serve"]
