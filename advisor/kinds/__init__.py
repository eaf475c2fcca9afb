"""What can be asked: instructions, an answer schema and a rendering for each kind."""
