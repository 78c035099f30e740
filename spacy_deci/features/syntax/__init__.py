"""Functions that find arguments and event head words in a dependency parse."""
