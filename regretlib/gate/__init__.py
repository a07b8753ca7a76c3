"""Running laws against a target: verdicts, shrinking, diagnoses and fuzzing."""
