"""The derive command: its options, its data files and its JSON."""
