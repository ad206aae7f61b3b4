"""Starting, watching and stopping the processes that do the work."""
