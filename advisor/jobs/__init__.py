"""Carry requests out, here or in a worker, and look after what has been asked before."""
