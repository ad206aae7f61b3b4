"""An attempt's output as a terminal would have shown it, a few lines at a time."""
