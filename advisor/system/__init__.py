"""Processes, folders, settings, the store and git. POSIX-only calls stay here."""
