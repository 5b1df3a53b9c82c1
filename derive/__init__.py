"""Distribution families, the model language, and derivations as steps."""
