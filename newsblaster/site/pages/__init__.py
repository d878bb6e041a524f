"""One renderer for each kind of build target. A target whose subject is gone renders no files."""
