"""One plain function per step: read, analyse, write."""
