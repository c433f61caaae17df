"""Trees of binary tests on binned columns: for small models and forests."""
