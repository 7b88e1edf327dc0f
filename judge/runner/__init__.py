"""Running submissions: their processes, limits and confinement."""
