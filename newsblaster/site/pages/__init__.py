"""One renderer for each kind of unit. A unit whose subject has gone comes to no files."""
