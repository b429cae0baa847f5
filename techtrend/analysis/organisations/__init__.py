"""Who is behind the documents."""
