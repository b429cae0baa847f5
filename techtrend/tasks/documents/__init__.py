"""Which documents and headlines a scope takes in, and what is read from their texts."""
