"""The agent's side of one worker."""

