"""The report of a check: its HTML page, and the wording that other formats share with it."""
