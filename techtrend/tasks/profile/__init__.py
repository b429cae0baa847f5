"""Company profiles: what one company is moving into, or how several compare."""
