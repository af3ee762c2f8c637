"""A fact: its line, its bracket, and how far it is believed."""
