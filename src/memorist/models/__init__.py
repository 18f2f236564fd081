"""The types that client and server share. Those that `memorist` exports are public."""
