"""Results as figures, HTML and workbooks."""
