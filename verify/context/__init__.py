"""What a document has said about its symbols, and which of it each statement can see."""
