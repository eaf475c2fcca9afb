"""What can be asked. Each kind is a folder here, and one line in `registry`."""
