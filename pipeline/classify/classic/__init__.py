"""The methods of Sable and of HaCohen-Kerner et al., which learn from labelled samples alone."""
