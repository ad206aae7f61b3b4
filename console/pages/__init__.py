"""A module for each noun. Views parse the request, call one action and present the result."""
