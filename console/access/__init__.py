"""Who may open which route. Buttons ask the same rules, so they show only what works."""
