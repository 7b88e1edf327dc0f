"""One tree: grown, explained, drawn and exported."""
