"""Seeded instance generators, and the cache of their files."""
