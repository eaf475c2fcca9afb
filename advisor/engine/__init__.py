"""A session with an advisor: slots, limits, proof, validation and the one retry."""
