"""From a spec to a handout whose every printed formula has been read back and checked."""
