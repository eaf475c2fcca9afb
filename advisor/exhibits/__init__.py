"""Workspace text on its way to an advisor, and quotations on their way back."""
