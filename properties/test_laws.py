from regretlib.testing import law_tests

test_laws = law_tests("regretlib")
