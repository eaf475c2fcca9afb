"""What users ask for, composed from the engine."""
