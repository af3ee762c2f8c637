"""Two files about one entity become one."""
