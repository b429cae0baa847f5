"""The warehouse and its snapshot. The only package that opens them."""
