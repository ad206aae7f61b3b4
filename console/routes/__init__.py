"""Templates find a definition's routes by its scope: `job`, `job-edit`, `job-toggle` and so on."""
