"""`rota demo`: an installation to look around in, apart from the real one."""
