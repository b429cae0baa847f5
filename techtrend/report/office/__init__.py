"""Results as Excel workbooks and PowerPoint slides."""
