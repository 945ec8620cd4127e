"""The `ecqa` command."""
