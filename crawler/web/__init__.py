"""Downloads, with manners and guards."""
