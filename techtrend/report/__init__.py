"""The brief: templates and charts."""
