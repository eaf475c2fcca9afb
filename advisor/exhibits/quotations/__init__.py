"""How a quotation is matched with the lines that were sent. The manifest is the way in."""
