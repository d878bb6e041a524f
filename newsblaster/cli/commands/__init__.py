"""A module for each command. `newsblaster.cli.registry` lists them, and imports only the one in use."""
