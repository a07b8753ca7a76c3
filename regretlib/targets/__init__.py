"""The slots, and how the functions that fill them are loaded and called."""
