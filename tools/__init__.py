"""Helpers for developing ods. None is needed to build or run it."""
