"""One package for each format. Each of its modules has `migrate(connection)`, and all run in one transaction.

A module states its tables in its own SQL, never through the declarations, which move on. Once released, it is fixed.
"""
