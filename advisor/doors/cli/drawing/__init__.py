"""Draw a view for a terminal, a pipe or Markdown. In each, its text stays text."""
