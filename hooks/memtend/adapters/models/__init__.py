"""Model endpoints, behind trust and a quota."""
