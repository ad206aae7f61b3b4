"""How people prove who they are. The pages are in `console.pages`."""
