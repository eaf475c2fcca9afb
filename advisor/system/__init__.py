"""Processes, folders, settings and git. POSIX-only calls stay here."""
