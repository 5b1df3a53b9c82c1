"""The model language: text -> syntax trees -> each name's role -> a `Model`."""
