"""`consolidate --pr` and `sync-review`."""
