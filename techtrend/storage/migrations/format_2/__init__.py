"""From format 1 to format 2. The modules run in the order of their names."""
