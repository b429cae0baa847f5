"""From documents of any kind to ranked trends."""
