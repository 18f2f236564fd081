"""Documents: long texts that are stored under a name, and searched as chunks."""
