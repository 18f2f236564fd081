"""`memorist docs`: builds the site and serves it beside a temporary API."""
