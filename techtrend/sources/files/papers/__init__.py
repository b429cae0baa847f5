"""What it takes to read exports of scientific papers."""
