"""One file that holds a whole review. docs/finishing.md describes its format."""
