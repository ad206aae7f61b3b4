"""The HTTP API: a module for each noun, over the actions and specs that the pages use."""
