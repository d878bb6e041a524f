"""Downloads and parses pages and photos on other machines."""
