"""The `handout` command."""
