"""The forge and the remote: pull requests, branches and workflows."""
