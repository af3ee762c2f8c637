"""Acts on the lines of memory that the code has moved past."""
