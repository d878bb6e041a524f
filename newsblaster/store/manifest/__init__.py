"""What the site reads from the archive, and the ledger in which it notes what it has made of that."""
