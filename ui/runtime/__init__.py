"""The cache, the worker processes and long studies."""
