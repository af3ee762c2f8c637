"""Reading an instance's files, and the transaction that writes them."""
