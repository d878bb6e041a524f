"""The archive: all SQL, and the thumbnails on disk."""
