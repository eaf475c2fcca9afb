"""A second opinion from a model that holds no tool, with proof of what ran."""

__version__ = "0.2.0"
