"""A loopback model server with canned replies, for the selftest and the tests."""
