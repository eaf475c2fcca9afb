"""Errors, records and text rules that every layer shares."""
