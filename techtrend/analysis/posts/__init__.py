"""Technology demand, from developers' posts."""
