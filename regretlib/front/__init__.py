"""The command line, its supervisor and its reports."""
