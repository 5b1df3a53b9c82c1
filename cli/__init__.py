"""Commands, output formats, the cache, the worker pool and the pytest plugin."""
