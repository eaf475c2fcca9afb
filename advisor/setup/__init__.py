"""Setting the product up and checking it: install, doctor, selftest and models."""
