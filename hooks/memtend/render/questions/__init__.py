"""The questions of a pull request, worded from each stored proposal when the review opens."""
