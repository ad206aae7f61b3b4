"""Applies what a `directory_sync` step has read to Rota's users and groups."""
