"""Launch a child, prove its runtime, validate its answer, build the envelope."""
