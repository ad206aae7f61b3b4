"""The processes of a running installation."""

# The environment variable in which `serve` tells its next program what to supervise.
CHARGE = "ROTA_SUPERVISE"
