"""What the home page shows: what needs attention, what is running and what is next."""
