"""Downloads URLs politely and safely."""
