"""Inputs that are built to reach every edge and size, and edits that derive more."""
