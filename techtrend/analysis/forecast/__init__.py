"""What comes next for any group of documents: the chance of a new high, and a range for its share."""
